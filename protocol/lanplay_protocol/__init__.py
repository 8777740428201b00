"""The lanplay protocol as pure state machines: no socket, clock, file or randomness of its own.

docs/PROTOCOL.md is the contract. These modules are internal and may change.
"""

VERSION = 1
