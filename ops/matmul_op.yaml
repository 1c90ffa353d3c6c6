matmul:
  args:
    input:
      dtype: tensor
    other:
      dtype: tensor
  args_signature:
    dtype_group: (input, other)
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
