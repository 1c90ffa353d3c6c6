# A reduction over a tuple of axes.
sum_squares:
  args:
    x:
      dtype: tensor
    axes:
      dtype: tuple[int]
      type_cast: int, list[int]
    keep_dims:
      dtype: bool
      default: False
  returns:
    out:
      dtype: tensor
  dispatch:
    enable: True
