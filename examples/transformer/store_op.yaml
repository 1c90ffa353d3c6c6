# In place.
store:
  args:
    cache: {dtype: tensor}
    rows: {dtype: tensor}
    positions: {dtype: tensor}
  returns:
    out: {dtype: tensor, inplace: cache}
  args_signature: {rw_write: cache}
  dispatch: {enable: True}
