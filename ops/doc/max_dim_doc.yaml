max_dim:
  description: |
    Finds the first greatest element along an axis, and its index. NaN counts as the greatest.

    Args:
        input: A tensor.
        dim: The axis to search, which must not be empty.
        keepdim: Whether a reduced axis stays, with length 1.

    Returns:
        A tensor of the elements, and an int64 tensor of their indices.
