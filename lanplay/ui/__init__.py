"""Three faces on one view of the session: full-screen, plain and JSON."""
