rotary:
  args:
    x: {dtype: tensor}
    positions: {dtype: tensor}
    base: {dtype: float, default: 10000.0}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}
