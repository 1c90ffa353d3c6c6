stretch_twice:
  args:
    input: {dtype: tensor}
    factor: {dtype: number}
  returns:
    output: {dtype: tensor}
  dispatch: {enable: True, Ascend: StretchTwiceAscend}

tail:
  args:
    input: {dtype: tensor}
  returns:
    output: {dtype: tensor}
  view: True
  dispatch: {enable: True}
