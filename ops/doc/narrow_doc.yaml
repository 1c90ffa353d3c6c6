narrow:
  description: |
    Takes a range of indices along an axis, without copying.

    Args:
        input: A tensor.
        dim: The axis. A negative one counts from the last.
        start: The first index. A negative one counts from the end.
        length: The number of indices.

    Returns:
        A view on the storage of `input`.
