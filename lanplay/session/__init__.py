"""What one laptop does during an evening. A `Command` goes down, and a `View` comes back up.

    runtime      joins a laptop to trio: the network, the clock and a face
    last_time    what this laptop brought to its last table, and bringing it back
    laptop       the seats on this computer, and whose a command is
    seat         one player's part, from the lobby to a game and back
    lobby, play  that part before a game, and during one
    table_cards  the built-in decks, the player's own cards, and what has been seen

`table_cards/__init__.py` follows an added card through all of them, from the key to the reveal.

From `laptop` down, the time and the randomness are passed in, and frames are handed back. So the
simulator runs the very code that players do. Faces may import `view`, `commands` and `checks`, and
the types of `runtime`. The rest is for `cli` to put together.
"""
