argmax_ext:
  args:
    input:
      dtype: tensor
    dim:
      dtype: int
      default: None
    keepdim:
      dtype: bool
      default: False
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
