# The size of its output depends on the data.
likely_tokens:
  args:
    probabilities: {dtype: tensor}
    threshold: {dtype: float}
  returns:
    tokens: {dtype: tensor}
  non-differentiable: True
  dispatch: {enable: True}
