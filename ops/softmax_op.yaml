softmax:
  args:
    input:
      dtype: tensor
    dim:
      dtype: int
      default: -1
      prim_init: True
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
