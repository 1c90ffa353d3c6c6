fill:
  args:
    a: {dtype: tensor}
  args_signature: {rw_write: a}
  returns:
    out: {dtype: tensor, inplace: a}
    count: {dtype: int}
  dispatch: {enable: True}
