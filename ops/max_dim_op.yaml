max_dim:
  args:
    input:
      dtype: tensor
    dim:
      dtype: int
      default: -1
      prim_init: True
    keepdim:
      dtype: bool
      default: False
      prim_init: True
  returns:
    values:
      dtype: tensor
    indices:
      dtype: tensor
  dispatch:
    enable: True
