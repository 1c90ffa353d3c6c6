concat:
  description: |
    Joins tensors along an axis.

    Args:
        tensors: One or more tensors of one type, whose shapes differ along `dim` at most.
        dim: The axis. A negative one counts from the last.

    Returns:
        The joined tensor.
