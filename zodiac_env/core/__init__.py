"""What a game's author needs: the game protocol, batches, rules and random numbers."""
