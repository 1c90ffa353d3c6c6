softmax:
  description: |
    Exponentiates the elements and scales them to add up to one along an axis.

    Args:
        input: A floating-point tensor.
        dim: The axis. A negative one counts from the last.

    Returns:
        A tensor of the shape and type of `input`.
