"""Card data, and reading players' own decks."""
