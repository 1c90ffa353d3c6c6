dense:
  description: |
    Applies a fully connected layer: `input` times the transpose of `weight`, plus `bias`.

    Args:
        input: A tensor of shape `(..., k)`.
        weight: A tensor of the same type, of shape `(n, k)`.
        bias: A tensor of the same type, of shape `(n,)`, if any.

    Returns:
        A tensor of shape `(..., n)`.
