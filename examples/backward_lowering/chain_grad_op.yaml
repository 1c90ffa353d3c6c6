# It has no `dispatch`, so it gets an OpDef but no entry in the gradient registry.
chain_grad:
  args:
    before:
      dtype: tuple[tensor]
    axis:
      dtype: int
      prim_init: True
    grad:
      dtype: tensor
    after:
      dtype: tuple[tensor]
    pads:
      dtype: tuple[int]
      prim_init: True
    scale:
      dtype: float
  returns:
    output:
      dtype: tensor
