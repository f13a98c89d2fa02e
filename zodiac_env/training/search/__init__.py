"""Training on the games of a search that the network guides."""
