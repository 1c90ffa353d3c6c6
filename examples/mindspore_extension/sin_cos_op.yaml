# Several outputs.
sin_cos:
  args:
    x:
      dtype: tensor
  returns:
    sin:
      dtype: tensor
    cos:
      dtype: tensor
  dispatch:
    enable: True
