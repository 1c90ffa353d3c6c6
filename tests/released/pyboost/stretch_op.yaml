stretch:
  args:
    input:
      dtype: tensor
    factor:
      dtype: number
      default: 2
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
