contiguous:
  description: |
    Lays a tensor out in row-major order.

    Args:
        input: A tensor.

    Returns:
        `input` itself if it is contiguous already, and otherwise a copy.
