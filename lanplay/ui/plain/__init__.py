"""Plain mode: lines that only append, for screen readers and simple terminals.

`narrator` says what has changed, `commands` reads a typed line, and `face` joins the two to the
keyboard. Only `cli` imports this package.
"""
