dense:
  args:
    input:
      dtype: tensor
    weight:
      dtype: tensor
    bias:
      dtype: tensor
      default: None
  args_signature:
    dtype_group: (input, weight, bias)
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
    Ascend: Dense
    GPU: Dense
    CPU: Dense
