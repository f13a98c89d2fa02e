"""Studies and exports that are built on training and evaluation."""
