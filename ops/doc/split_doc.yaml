split:
  description: |
    Cuts a tensor into pieces along an axis, without copying.

    Args:
        input: A tensor.
        split_size: The length of each piece. The last may be shorter.
        dim: The axis. A negative one counts from the last.

    Returns:
        Views on the storage of `input`; one, if the axis is empty.
