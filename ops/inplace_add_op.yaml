inplace_add:
  args:
    input:
      dtype: tensor
    other:
      dtype: tensor
    alpha:
      dtype: number
      default: 1
  args_signature:
    rw_write: input
    dtype_group: (input, other)
  returns:
    output:
      dtype: tensor
      inplace: input
  dispatch:
    enable: True
