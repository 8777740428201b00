"""The faces: thin layers that show the session's `View` and post its `Command`s.

`screen`, `plain` and `json` are the three faces, and `export` is the keepsake page. What two of
them have to say is in `wording`. A face decides nothing about the game, and knows none by name.
Only `cli` imports this package.
"""
