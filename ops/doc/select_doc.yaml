select:
  description: |
    Takes each element from `input` where `condition` is true, and from `other` elsewhere.

    Args:
        condition: A bool tensor.
        input: A tensor.
        other: A tensor of the type of `input`. The three shapes broadcast.

    Returns:
        A tensor of the broadcast shape.
