contiguous:
  args:
    input:
      dtype: tensor
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
    Ascend: Contiguous
    GPU: Contiguous
    CPU: Contiguous
