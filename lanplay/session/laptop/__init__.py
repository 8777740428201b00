"""The seats on this computer: its owner's, and those of their guests and bots.

`Laptop` runs the seats and links them to each other. `Desk` makes them look like one to a face.
`runtime` and the simulator drive both, and nothing else does.
"""
