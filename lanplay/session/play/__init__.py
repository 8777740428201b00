"""During a game: our seat in it, its journal, and what the player is shown.

`ActiveGame` is the way in, and holds the protocol's `Match`. `obeying` does the player's commands,
and `viewing` makes their view. Only a seat uses this package.
"""
