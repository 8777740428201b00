"""A laptop's evening: the lobby, its seat in a game, and the view that every face draws."""
