# A kernel function, which cube's customize function calls through its class.
square:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  class: {name: MySquare}
  dispatch: {enable: True}

cube:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  class: {name: MyCube}
  dispatch: {enable: True, CPU: CubeCPU}

# The manual's example of a customize function.
fourth_power:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True, CPU: FourthPowerCPU}

every_other:
  args:
    x: {dtype: tensor}
    start: {dtype: int, default: 0}
  returns:
    out: {dtype: tensor}
  view: True
  dispatch: {enable: True}

# Gives its arguments back as numbers. Their names are keywords of Python and of C++.
describe:
  args:
    x: {dtype: tensor}
    lambda: {dtype: "tuple[float]"}
    new: {dtype: "tuple[bool]"}
    self: {dtype: int, default: None}
    pair: {dtype: "tuple[int]", default: 7, arg_handler: to_pair}
  returns:
    out: {dtype: tensor}
  non-differentiable: True
  dispatch: {enable: True}

# Sequences of both tensors and scalars, which graphs pass in another way.
lengths:
  args:
    first: {dtype: "tuple[int]"}
    tensors: {dtype: "tuple[tensor]", default: None}
    second: {dtype: "tuple[int]", default: None}
    last: {dtype: int, default: 9}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

# Writes to an argument that it does not return.
count_calls:
  args:
    x: {dtype: tensor}
    counter: {dtype: tensor, default: None}
  args_signature: {rw_write: counter}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

# As written for gen_custom_ops.py.
twice:
  args:
    x: {dtype: tensor}
    shift: {dtype: float, default: 0.0}
  returns:
    out: {dtype: tensor}
