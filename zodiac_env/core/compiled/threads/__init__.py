"""The hand-written threads. The rest of the package knows only `sharing.ThreadedKernels`."""
