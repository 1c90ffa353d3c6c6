# A list of tensors out.
chop:
  args:
    x:
      dtype: tensor
    sizes:
      dtype: tuple[int]
  returns:
    pieces:
      dtype: tuple[tensor]
  dispatch:
    enable: True
