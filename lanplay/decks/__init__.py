"""Cards: what they are, the built-in decks, and their bytes on the wire.

`readers` makes cards from people's files. A game may import `cards`, and nothing else here.
"""
