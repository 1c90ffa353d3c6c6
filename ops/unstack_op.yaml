unstack:
  args:
    input:
      dtype: tensor
    dim:
      dtype: int
      default: 0
      prim_init: True
  returns:
    outputs:
      dtype: tuple[tensor]
  dispatch:
    enable: True
