"""The one owner of a seat's cards: the deck, what the players add, and what has been seen.

`TableCards` is the way in, for the lobby and the seat. `loader` brings a player's own cards to it.
"""
