attend:
  args:
    query: {dtype: tensor}
    key: {dtype: tensor}
    value: {dtype: tensor}
    positions: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}
