"""Before a game: finding a table, and agreeing on what to play.

`Lobby` is the way in. `gathering` finds the table, `settings` merges its choices, and `proposal`
makes the game of them. `obeying` does the player's commands, and `viewing` makes their view. Only a
seat uses this package.
"""
