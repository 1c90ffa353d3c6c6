# An optional tensor.
affine:
  args:
    x:
      dtype: tensor
    weight:
      dtype: tensor
    bias:
      dtype: tensor
      default: None
  args_signature:
    dtype_group: (x, weight, bias)
  returns:
    out:
      dtype: tensor
  # MindSpore has an op named Affine.
  class:
    name: ExampleAffine
  dispatch:
    enable: True
