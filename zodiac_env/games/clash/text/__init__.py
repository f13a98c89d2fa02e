"""Actions, positions, spaces and signs in words."""
