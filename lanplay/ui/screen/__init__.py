"""The full-screen face: a view and a window's size go in, and lines of styled text come out.

Nothing on the screen is a lasting widget. For each frame and each key, the controller makes a whole
`Page` afresh from the view: its lines, and the keys that work on it. From the outside in:

- `terminal` runs prompt_toolkit, with `key_input`, `bursts`, `bindings`, `canvas` and `abilities`.
  `pixels` paints real pictures over the text. Only these touch a terminal, so tests can drive all
  the rest without one.
- `controller` chooses the page and takes the keys, with `pacing` and `notices`. `frame` puts the
  title bar and the footer around it. `page` says what a page is, and what is remembered.
- The pages are `lobby_page`, `play_page` and `ending_page`, each with the modules that share its
  first word. `welcome_page` comes once, before them. `guests` and `taking_turns` add what a shared
  keyboard needs.
- What opens over a page is in `menus`, `lobby_menus`, `card_menus`, `new_card`, `vote_menus` and
  `preferences`, and is made of `widgets`.
- A game's page is made of `card_pane`, `text_card`, `people_pane`, `asking`, `reveal` and `scale`,
  or of `television` for a spectator. The modules that share that word also have its lobby and its
  recap, which go through `slides`.
- Text is handled by `cells`, `blocks`, `lettering`, `font` and `palette`.

Only `cli` imports this package, for `terminal.open_screen`. It reads the session's `View`, posts
its `Command`s, and knows no game by name and no other face.
"""
