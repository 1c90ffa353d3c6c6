# A list of tensors in.
ravel_all:
  args:
    tensors:
      dtype: tuple[tensor]
      type_cast: list[tensor]
  returns:
    out:
      dtype: tensor
  dispatch:
    enable: True
