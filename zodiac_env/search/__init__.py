"""Searches written once, for any game."""
