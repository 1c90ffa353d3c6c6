cast:
  description: |
    Converts each element to another type. Conversion to an integer rounds toward zero.

    Args:
        input: A tensor.
        dtype: The type of the result.

    Returns:
        A new tensor of the shape of `input`.
