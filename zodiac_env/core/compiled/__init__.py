"""The Numba back end: its loops, cache, intrinsics and threads."""
