scale_add:
  args:
    x: {dtype: tensor}
    y: {dtype: tensor, default: None}
    factor: {dtype: float, default: 2.0}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

# Gives its arguments back as numbers. There are more of each kind than registers.
echo:
  args:
    x: {dtype: tensor}
    a: {dtype: float}
    b: {dtype: float}
    c: {dtype: float}
    d: {dtype: float}
    first: {dtype: "tuple[int]"}
    second: {dtype: "tuple[int]"}
    e: {dtype: float}
    f: {dtype: float}
    g: {dtype: float}
    h: {dtype: float}
    floats: {dtype: "tuple[float]"}
    flags: {dtype: "tuple[bool]"}
    count: {dtype: int}
    i: {dtype: float}
    flag: {dtype: bool}
    j: {dtype: float}
    text: {dtype: str}
    number: {dtype: number, default: None}
    axis: {dtype: int, default: None}
    dtype: {dtype: TypeId, default: None, arg_handler: dtype_to_type_id}
  returns:
    out: {dtype: tensor}
  non-differentiable: True
  dispatch: {enable: True}

accumulate:
  args:
    total: {dtype: tensor}
    x: {dtype: tensor}
  args_signature: {rw_write: total}
  returns:
    total_out: {dtype: tensor, inplace: total}
    before: {dtype: tensor}
  labels: {side_effect_mem: True}
  class: {name: AccumulateInto}
  dispatch: {enable: True}

# Gives `tensors` and `more` in reverse, times the first factor and plus the last term.
backwards:
  args:
    tensors: {dtype: "tuple[tensor]"}
    factors: {dtype: "tuple[float]"}
    terms: {dtype: "tuple[int]", default: None}
    more: {dtype: "tuple[tensor]", default: None}
  returns:
    out: {dtype: "tuple[tensor]"}
  dispatch: {enable: True}

summed:
  args:
    terms: {dtype: "tuple[tensor]"}
    bias: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

# The sum of `terms` times `weight`, plus `bias`. The table leaves `weight` out.
weighted:
  args:
    terms: {dtype: "tuple[tensor]"}
    bias: {dtype: tensor}
    weight: {dtype: float}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

positives:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

# These two launch kernels with the names of built-in ones: with the same signature, and with another.
blend:
  args:
    x: {dtype: tensor}
    y: {dtype: tensor}
    weight: {dtype: number}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

larger:
  args:
    x: {dtype: tensor}
    y: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True}

device_only:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True, CPU: None}

# Launches scale_add's kernel by hand: rightly, or with the mistake of that number.
by_hand:
  args:
    x: {dtype: tensor}
    mistake: {dtype: int, default: 0}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True, Ascend: ByHandAscend, CPU: None}
