"""Real pixels, for the terminals that can show them.

A page doesn't draw such a picture. It leaves blank cells for it, each row of which carries a
`Strip`. prompt_toolkit draws the page, and the `painter` then puts the picture on those cells.

- `projector` is the one door, for `terminal`.
- `inquiry` asks the terminal what it can do. Nothing waits for the answer.
- `painter` knows which pictures are on the screen, and takes away those that must go.
- `encoding` makes a picture into `sixel` or `kitty` commands. It alone loads Pillow, and is itself
  loaded only for the first picture.
"""
