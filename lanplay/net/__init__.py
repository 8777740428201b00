"""Discovery and links: the only code that touches sockets. docs/links.md gives the bytes."""
