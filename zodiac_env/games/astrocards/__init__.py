"""Astrocards."""
