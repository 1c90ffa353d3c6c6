inplace_add:
  description: |
    Adds `alpha * other` to `input`, in place.

    Args:
        input: The tensor to change. If it is a view, its base changes too.
        other: A tensor of the same type that broadcasts to the shape of `input`. The two may
            overlap.
        alpha: The factor of `other`. A float needs floating-point tensors.

    Returns:
        A tensor on the storage of `input`.
