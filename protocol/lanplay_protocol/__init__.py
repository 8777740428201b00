"""The lanplay protocol as pure state machines: no socket, clock, file or randomness of its own.

docs/protocol-reference.md is the contract. These modules are internal and may change.
"""

# Part of the label before every signature and hash. With another, no stored game could be checked.
LABEL_VERSION = 1
