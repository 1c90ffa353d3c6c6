add:
  description: |
    Computes `input + alpha * other` for each element.

    Args:
        input: A tensor.
        other: A tensor of the same type. The two shapes broadcast.
        alpha: The factor of `other`. A float needs floating-point tensors.

    Returns:
        A tensor of the broadcast shape.
