layer_norm:
  args:
    input:
      dtype: tensor
    weight:
      dtype: tensor
      default: None
    bias:
      dtype: tensor
      default: None
    eps:
      dtype: float
      default: 0.00001
  args_signature:
    dtype_group: (input, weight, bias)
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
