layer_norm:
  description: |
    Normalizes the last axis to mean 0 and variance 1, then scales and shifts it.

    Args:
        input: A floating-point tensor of shape `(..., n)`.
        weight: The scale, of the same type and of shape `(n,)`, if any.
        bias: The shift, likewise.
        eps: Added to the variance, to keep it from zero.

    Returns:
        A tensor of the shape and type of `input`.
