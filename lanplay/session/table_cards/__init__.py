"""The one owner of a seat's cards: the built-in decks, the player's own, and what has been seen.

`TableCards` is the way in, for the lobby and the seat. `loader` brings a player's own cards to it.
The top of `cards.py` follows such a card from there into a game.
"""
