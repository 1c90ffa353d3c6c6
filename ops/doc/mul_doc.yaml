mul:
  description: |
    Computes `input * other` for each element.

    Args:
        input: A tensor.
        other: A tensor of the same type. The two shapes broadcast.

    Returns:
        A tensor of the broadcast shape.
