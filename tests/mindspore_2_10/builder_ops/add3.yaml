add3:
  args:
    a: {dtype: tensor}
    step: {dtype: number, disable_tensor_to_scalar: True}
    count: {dtype: int, disable_tensor_to_scalar: True}
    sizes: {dtype: "tuple[int]", disable_tensor_to_scalar: True}
    scale: {dtype: float, disable_tensor_to_scalar: False}
  returns:
    out: {dtype: tensor}
  dispatch: {enable: True, Ascend: Add3Ascend, meta: None}
