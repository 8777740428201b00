"""From people's files, photos and typed lines to cards.

`files.read_deck` and `typed.typed_card` are the two doors. A library parses each format into rows,
`table` decides which cells are cards, and `collector` checks each one and keeps the notes. All
input is untrusted. Import this package late, since its libraries are slow to load.
"""
