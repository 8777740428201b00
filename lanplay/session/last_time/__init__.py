"""This laptop's part of a table, from one launch to the next.

`recall` decides what comes back unasked, and what is only offered. `TableKeeper` brings it back,
and keeps `table.json` up to date. `runtime` drives it, and nothing below knows of it.
"""
