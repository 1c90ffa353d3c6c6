blend:
  args:
    a: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  class: {name: Mixer}
  composite: True
  dispatch: {enable: False}
