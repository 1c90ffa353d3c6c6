pinned_alias:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True, CPU: PinnedAliasCPU}
