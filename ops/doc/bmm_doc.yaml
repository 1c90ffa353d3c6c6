bmm:
  description: |
    Multiplies two batches of matrices, pair by pair.

    Args:
        input: A tensor of shape `(b, m, k)`.
        other: A tensor of the same type, of shape `(b, k, n)`.

    Returns:
        A tensor of shape `(b, m, n)`.
