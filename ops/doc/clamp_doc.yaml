clamp:
  description: |
    Limits each element to a range. NaN stays NaN.

    Args:
        input: A tensor.
        min: The lower bound, if any. A float needs a floating-point tensor.
        max: The upper bound, likewise. It wins if it is below `min`.

    Returns:
        A tensor of the shape and type of `input`.
