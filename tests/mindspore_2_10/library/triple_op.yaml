triple:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}
