"""What a game came to, worked out from its waves alone.

The `dealer` joins a game's rules to the protocol, and notes `caveats` on the way. The `audit` folds
a transcript through that same dealer, and a `summary` of it is kept for the history and the
`evening`. A `comparison` lays several players' transcripts side by side. The session uses the
dealer in live play too, so a player and an auditor can't disagree. For the same reason, the lobby
shares `players` and `pool` with it. Everything above may import this package.
"""
