"""The JAX back end: a rule runs once on symbols, and the graph that it leaves runs in JAX."""
