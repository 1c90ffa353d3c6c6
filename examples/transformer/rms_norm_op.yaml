rms_norm:
  args:
    x: {dtype: tensor}
    weight: {dtype: tensor}
    epsilon: {dtype: float, default: 1.0e-6}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}
