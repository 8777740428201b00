"""One player's part, under one key: from the lobby into a game, to its ending, and back.

`LocalSeat` is the way in, and a `Laptop` holds one for each of its people and bots.
"""
