scale:
  args:
    input:
      dtype: tensor
    factor:
      dtype: float
      default: 1.0
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
