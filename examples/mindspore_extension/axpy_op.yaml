# Elementwise, with a scalar. The tensors are promoted to one dtype.
axpy:
  args:
    x:
      dtype: tensor
    y:
      dtype: tensor
      type_cast: number
    alpha:
      dtype: float
      default: 1.0
      type_cast: int
  args_signature:
    dtype_group: (x, y)
  returns:
    out:
      dtype: tensor
  dispatch:
    enable: True
