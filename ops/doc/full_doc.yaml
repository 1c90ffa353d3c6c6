full:
  description: |
    Makes a tensor whose elements all have one value.

    Args:
        size: The shape.
        fill_value: The value.
        dtype: The type. By default bool, int64 or float32, after `fill_value`.

    Returns:
        The new tensor.
