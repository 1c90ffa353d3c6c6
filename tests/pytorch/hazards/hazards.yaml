# Zeros, of a length that `how` works out from that of `x`.
window:
  args: {x: {dtype: tensor}, how: {dtype: str}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# The positive elements.
found:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# A copy of `x`, with the fault that `how` names.
faulty:
  args: {x: {dtype: tensor}, how: {dtype: str, default: "'none'"}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# A copy of `x`, which is also added to `total`.
tally:
  args: {x: {dtype: tensor}, total: {dtype: tensor}}
  args_signature: {rw_write: total}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# Names that Python has already, and defaults of each kind. It gives the sum of its numbers.
type:
  args:
    self: {dtype: tensor}
    lambda: {dtype: float, default: 1.0e-3}
    float: {dtype: "tuple[int]", default: "(1, -2)"}
    step: {dtype: number, default: -0.5}
    flag: {dtype: bool, default: True}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# `a + b * times`. Its aclnn kernel takes the arguments in another order.
mix:
  args: {a: {dtype: tensor}, b: {dtype: tensor}, times: {dtype: float}, lengths: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}
