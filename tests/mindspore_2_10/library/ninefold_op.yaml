ninefold:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True, CPU: NinefoldCPU}
