"""Whole games in virtual time: the real laptops and rules, with no sockets and no disk."""
