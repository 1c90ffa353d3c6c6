# x += y
add_to:
  args: {x: {dtype: tensor}, y: {dtype: tensor}}
  args_signature: {rw_write: x}
  returns: {out: {dtype: tensor, inplace: x}}
  dispatch: {enable: True}

# cache += key, and it returns twice `key`.
store:
  args: {cache: {dtype: tensor}, key: {dtype: tensor}}
  args_signature: {rw_write: cache}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

exchange:
  args: {a: {dtype: tensor}, b: {dtype: tensor}}
  args_signature: {rw_write: "a, b"}
  returns: {first: {dtype: tensor, inplace: a}, second: {dtype: tensor, inplace: b}}
  dispatch: {enable: True}

# Adds 1 to each tensor, and returns their number.
bump_each:
  args: {xs: {dtype: "tuple[tensor]"}}
  args_signature: {rw_write: xs}
  returns: {count: {dtype: tensor}}
  non-differentiable: True
  dispatch: {enable: True}

halve_quietly:
  args: {x: {dtype: tensor}}
  args_signature: {rw_write: x}
  returns: {out: {dtype: tensor, inplace: x}}
  non-differentiable: True
  dispatch: {enable: True}

# exp(rate * x). Its backward reads its output.
grow:
  args: {x: {dtype: tensor}, rate: {dtype: float, type_cast: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}
