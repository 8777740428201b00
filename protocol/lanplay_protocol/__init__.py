"""The lanplay protocol as pure state machines: no socket, clock, file or game."""
