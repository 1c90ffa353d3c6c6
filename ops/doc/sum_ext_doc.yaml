sum_ext:
  description: |
    Adds up the elements along some axes.

    Args:
        input: A tensor.
        dim: The axes. None or an empty tuple means all of them.
        keepdim: Whether a reduced axis stays, with length 1.
        dtype: The type to which the sums are converted. By default that of a floating-point
            `input`, and int64 for any other.

    Returns:
        A tensor of the sums.
