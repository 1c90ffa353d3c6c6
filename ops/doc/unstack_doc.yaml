unstack:
  description: |
    Copies out each slice of a tensor along an axis.

    Args:
        input: A tensor.
        dim: The axis. A negative one counts from the last.

    Returns:
        One tensor for each index of `dim`, without that axis.
