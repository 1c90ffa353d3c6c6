split:
  args:
    input:
      dtype: tensor
    split_size:
      dtype: int
    dim:
      dtype: int
      default: 0
  returns:
    outputs:
      dtype: tuple[tensor]
  view: True
  dispatch:
    enable: True
