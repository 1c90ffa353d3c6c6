reshape:
  args:
    input:
      dtype: tensor
    shape:
      dtype: tuple[int]
      type_cast: list[int]
  returns:
    output:
      dtype: tensor
  view: True
  dispatch:
    enable: True
