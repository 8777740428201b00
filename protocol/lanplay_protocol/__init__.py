"""The lanplay protocol as pure state machines: no socket, clock, file or randomness of its own.

`Match` is one seat's part in a game, and all that a player's laptop does there goes through it. A
lobby has no match, and uses `Mesh`, `Fetcher` and value types, such as `Presence` and `Genesis`. An
audit folds a `Position` by itself. Any part of lanplay may import those, except a game's rules.

Each of these modules opens by explaining its words. They are best read in this order:

    messages    a wave, its rank, and an epoch
    roster      seats, laptops, and who votes
    rounds      commit, lock and reveal
    position    the fold, from waves to a game's state
    chain       the waves that we hold, and the head
    signer      what an honest seat signs next
    stance      votes and requests, which `poll` counts
    regrouper   how the roster changes in the middle of a game
    match       the door to them all

docs/protocol-reference.md is the contract. These modules are internal and may change.
"""

# Part of the label before every signature and hash. With another, no stored game could be checked.
LABEL_VERSION = 1
