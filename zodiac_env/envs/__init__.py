"""The standard interfaces over a batch, written once for any game."""
