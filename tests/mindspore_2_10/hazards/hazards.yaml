# Needs a matrix, and gives it back.
rows:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# Its infer function divides by half of the last extent.
pairs:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# The shape that `rule` names, of zeros. See kernels.cc.
shaped:
  args:
    x: {dtype: tensor}
    y: {dtype: tensor}
    rule: {dtype: str}
    number: {dtype: int, default: 0}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# Like `shaped` with the rule "unlucky", but it states its dynamic shape.
stated:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# The distinct values in order, and for each element its index among them.
distinct:
  args: {x: {dtype: tensor}}
  returns: {values: {dtype: tensor}, indexes: {dtype: tensor}}
  non-differentiable: True
  dispatch: {enable: True}

# Writes `key` to the start of `cache`, and returns twice `key`.
put:
  args: {cache: {dtype: tensor}, key: {dtype: tensor}}
  args_signature: {rw_write: cache}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

scale_:
  args: {x: {dtype: tensor}, factor: {dtype: float}}
  returns: {out: {dtype: tensor, inplace: x}}
  args_signature: {rw_write: x}
  class: {name: ScaleInPlace}
  dispatch: {enable: True}

swap:
  args: {a: {dtype: tensor}, b: {dtype: tensor}}
  returns: {first: {dtype: tensor, inplace: a}, second: {dtype: tensor, inplace: b}}
  args_signature: {rw_write: "a, b"}
  dispatch: {enable: True}

# Twice `x`, but for the fault that is named, in the kernel or in the backward.
faulty:
  args: {x: {dtype: tensor}, fault: {dtype: str}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# For each of `count` items, the thread that ParallelFor gave it to.
threads:
  args: {count: {dtype: int}, failing_item: {dtype: int, default: -1}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}
