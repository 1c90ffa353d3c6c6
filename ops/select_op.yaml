select:
  args:
    condition:
      dtype: tensor
    input:
      dtype: tensor
    other:
      dtype: tensor
  args_signature:
    dtype_group: (condition), (input, other)
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
