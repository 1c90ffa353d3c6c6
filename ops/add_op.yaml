add:
  args:
    input:
      dtype: tensor
    other:
      dtype: tensor
    alpha:
      dtype: number
      default: 1
  args_signature:
    dtype_group: (input, other)
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
