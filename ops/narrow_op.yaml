narrow:
  args:
    input:
      dtype: tensor
    dim:
      dtype: int
    start:
      dtype: int
    length:
      dtype: int
  returns:
    output:
      dtype: tensor
  view: True
  dispatch:
    enable: True
