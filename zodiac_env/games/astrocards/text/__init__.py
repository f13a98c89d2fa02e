"""Actions, positions and cards in words."""
