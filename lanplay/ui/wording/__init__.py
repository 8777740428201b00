"""Sentences that more than one face, the audit or the keepsake has to say.

Each function takes part of a view or a report, and gives text in the player's language. Nothing
here prints, or knows the size of a screen. Any face may import it, and so may `cli`.
"""
