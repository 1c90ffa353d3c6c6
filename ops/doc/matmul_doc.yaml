matmul:
  description: |
    Multiplies each row of `input` by a matrix.

    Args:
        input: A tensor of shape `(..., k)`.
        other: A tensor of the same type, of shape `(k, n)`.

    Returns:
        A tensor of shape `(..., n)`.
