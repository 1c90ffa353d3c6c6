argmax_ext:
  description: |
    Finds the index of the first greatest element. NaN counts as the greatest.

    Args:
        input: A tensor.
        dim: The axis to search, which must not be empty. None searches the flattened tensor.
        keepdim: Whether a reduced axis stays, with length 1.

    Returns:
        An int64 tensor of indices.
