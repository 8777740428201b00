"""The full-screen face. All but `terminal` is pure: a view and a size in, lines out."""
