"""The data folder: all that lanplay keeps on a laptop.

`home` finds the folder, and holds the key and the settings. `seats` and `journal` keep what a
player needs to return to a game. `archive` keeps past games, `game_times` and `attendance` tell
when they were played, and `forgetting` deletes them. `memory` and `typed_cards` keep what lasts
from one evening to the next. `files` writes so that a crash leaves nothing half-written, and every
small JSON file goes through `small_file`.
`packages` finds the copies of lanplay that can be handed to a guest.

Everything above may import it, except the games. It knows no rules and no faces. What a released
version has stored must open in every later one: docs/architecture.md lists the files and formats.
"""
