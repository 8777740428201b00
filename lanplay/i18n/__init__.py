"""Languages, their catalogues, and the one place where facts become sentences.

Rules state `facts`, which are data. `sentences` words them in the `language` that this process
speaks. Any package may import this one, but a game imports only `facts`.
"""
