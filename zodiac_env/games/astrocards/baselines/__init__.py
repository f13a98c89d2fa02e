"""The scripted agents."""
