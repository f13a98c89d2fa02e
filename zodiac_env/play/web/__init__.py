"""`zodiac serve`. It needs the `[web]` extra."""
