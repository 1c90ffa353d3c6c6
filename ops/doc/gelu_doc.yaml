gelu:
  description: |
    Multiplies each element by the standard normal distribution function at that element.

    Args:
        input: A floating-point tensor.
        approximate: 'none' for the exact function, or 'tanh' for its usual approximation.

    Returns:
        A tensor of the shape and type of `input`.
