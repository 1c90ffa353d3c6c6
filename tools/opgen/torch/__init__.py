"""PyTorch. It reads MindSpore's op YAML, and shares the lowering of an op to its table."""
