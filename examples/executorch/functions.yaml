# One op with four kernels. The runtime picks by dtype and dim order, or falls back to the last.
- func: demo::scale.out(Tensor x, Scalar factor, *, Tensor(a!) out) -> Tensor(a!)
  type_alias:
    Wide: [Float, Double]
    Narrow: [Half]
    Single: [Float]
  dim_order_alias:
    Vector: [0]
    Transposed: [1, 0]
  kernels:
    - arg_meta: {x: [Wide, Vector], out: [Wide, Vector]}
      kernel_name: demo::scale_vector
    - arg_meta: {x: [Narrow, Vector], out: [Narrow, Vector]}
      kernel_name: demo::scale_half
    - arg_meta: {x: [Single, Transposed], out: [Single, Transposed]}
      kernel_name: demo::scale_transposed
    - arg_meta: null
      kernel_name: demo::scale_any

# Several outputs, an optional argument, and an `arg_meta` that is not in call order.
- func: demo::best.out(Tensor x, int? start=None, *, Tensor(a!) value, Tensor(b!) index) -> (Tensor(a!), Tensor(b!))
  type_alias:
    Real: [Float]
    Index: [Long]
  dim_order_alias:
    Vector: [0]
  kernels:
    - arg_meta: {index: [Index, Vector], value: [Real, Vector], x: [Real, Vector]}
      kernel_name: demo::best_out

# No out argument, so the result goes into the return slot.
- func: demo::count_above(Tensor x, float limit) -> int
  kernels:
    - kernel_name: demo::count_above
