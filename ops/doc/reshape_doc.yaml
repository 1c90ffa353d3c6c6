reshape:
  description: |
    Gives the same elements another shape, without copying.

    Args:
        input: A contiguous tensor. Pass any other through `contiguous` first.
        shape: The new shape. One length may be -1, to be worked out from the others.

    Returns:
        A view on the storage of `input`.
