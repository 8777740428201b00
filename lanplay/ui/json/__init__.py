"""JSON mode: one object on each line, events out and commands in.

Its names are a promise to scripts, and docs/interface.md lists them. Only `cli` imports this
package.
"""
