pinned_scale:
  args:
    x: {dtype: tensor}
    factor: {dtype: float, default: 2.0, type_cast: int}
    shift: {dtype: number, default: None}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}
