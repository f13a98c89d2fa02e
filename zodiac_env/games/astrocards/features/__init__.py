"""What networks are shown."""
