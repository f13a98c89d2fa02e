"""Policies as ONNX graphs: running them, their file, and making them from torch modules."""
