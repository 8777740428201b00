"""The lanplay protocol as pure state machines: no socket, clock, file or randomness of its own.

`Match` is one seat's part in a game, and all that a player's laptop does there goes through it. A
lobby has no match, and uses `Mesh`, `Fetcher` and value types, such as `Presence` and `Genesis`. An
audit folds a `Position` by itself. Any part of lanplay may import those, except a game's rules.

docs/protocol-reference.md is the contract. These modules are internal and may change.
"""

# Part of the label before every signature and hash. With another, no stored game could be checked.
LABEL_VERSION = 1
