"""Whole games in virtual time: the real laptops and rules, with no sockets and no disk.

A `World` is a queue of events and the links between `Node`s, each of which runs a real `Laptop`.
`cast` decides who plays, and `scenario` what goes wrong. Honest laptops are worked by `people`,
and modified ones by `cheats` and `schemes`. `observer`, `edges`, `standing` and `privacy` watch
from outside, and raise `BrokenPromise`. `weeks` plays many games on the same data folders.

All chance comes from `World.chance`, so a seed replays its game. An edit that adds, drops or
reorders a random draw gives every seed another game.
"""
