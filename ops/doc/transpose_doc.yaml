transpose:
  description: |
    Reorders the axes of a tensor, without copying.

    Args:
        input: A tensor.
        dims: For each axis of the result, the axis of `input` that it is.

    Returns:
        A view on the storage of `input`.
