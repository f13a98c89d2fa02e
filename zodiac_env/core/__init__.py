"""What every game shares: the game protocol, batches, random numbers, errors and signs."""
