relu:
  description: |
    Replaces each negative element with zero.

    Args:
        input: A tensor.

    Returns:
        A tensor of the shape and type of `input`.
