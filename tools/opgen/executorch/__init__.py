"""ExecuTorch: kernel declarations, unboxing wrappers and their registration."""
