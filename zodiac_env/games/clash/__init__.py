"""Zodiac Clash."""
