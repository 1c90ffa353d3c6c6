"""Selective build: registers only the kernels that a model calls."""
