"""Front ends for people, for any game: playing and watching, in a terminal or a window."""
