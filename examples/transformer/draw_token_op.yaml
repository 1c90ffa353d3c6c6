# Random. Without the label, a graph would merge two calls that have the same arguments.
draw_token:
  args:
    probabilities: {dtype: tensor}
  returns:
    token: {dtype: tensor}
  labels: {side_effect_hidden: True}
  non-differentiable: True
  dispatch: {enable: True}
