# In place.
add_square:
  args:
    total:
      dtype: tensor
    x:
      dtype: tensor
  args_signature:
    rw_write: total
    dtype_group: (total, x)
  returns:
    out:
      dtype: tensor
      inplace: total
  dispatch:
    enable: True
