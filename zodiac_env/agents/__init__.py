"""Players: scripted baselines, trained policies and users' own."""
