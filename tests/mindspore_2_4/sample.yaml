# Ops for the branches of the templates that few of MindSpore's own take, or none.
sample_every_type:
  args:
    input: {dtype: tensor}
    other: {dtype: tensor, type_cast: number}
    tensors: {dtype: "tuple[tensor]"}
    count: {dtype: int}
    dtype: {dtype: TypeId, arg_handler: dtype_to_type_id}
    ratio: {dtype: float}
    flag: {dtype: bool}
    mode: {dtype: str}
    alpha: {dtype: number}
    sizes: {dtype: "tuple[int]"}
    ratios: {dtype: "list[float]"}
    flags: {dtype: "tuple[bool]"}
  args_signature:
    dtype_group: (input, other, alpha), (count)
  returns:
    output: {dtype: tensor}
  dispatch: {enable: True}

sample_every_optional:
  args:
    input: {dtype: tensor, default: None}
    tensors: {dtype: "tuple[tensor]", default: None}
    count: {dtype: int, default: None}
    dtype: {dtype: TypeId, arg_handler: dtype_to_type_id, default: None}
    ratio: {dtype: float, default: None}
    flag: {dtype: bool, default: None}
    mode: {dtype: str, default: None}
    alpha: {dtype: number, default: None}
    profiler: {dtype: "tuple[int]", default: None}
  returns:
    output: {dtype: tensor}
  dispatch: {enable: True}

sample_nullary:
  args: {}
  returns:
    output: {dtype: tensor}
  dispatch: {enable: True}

sample_pieces_ext:
  args:
    input: {dtype: tensor}
    count: {dtype: int, default: 1, arg_handler: doubled}
  returns:
    output: {dtype: "tuple[tensor]"}
  dispatch: {enable: True}

sample_inplace:
  args:
    input: {dtype: tensor}
    step: {dtype: int, prim_init: True, arg_handler: doubled}
  args_signature:
    rw_write: input
  returns:
    output: {dtype: tensor, inplace: input}
  dispatch: {enable: True}

sample_ten_outputs:
  args:
    input: {dtype: tensor}
  returns:
    a: {dtype: tensor}
    b: {dtype: tensor}
    c: {dtype: tensor}
    d: {dtype: tensor}
    e: {dtype: tensor}
    f: {dtype: tensor}
    g: {dtype: tensor}
    h: {dtype: tensor}
    i: {dtype: tensor}
    j: {dtype: tensor}
  dispatch: {enable: True}

sample_view:
  args:
    input: {dtype: tensor}
    axis: {dtype: int, default: None}
  returns:
    output: {dtype: tensor}
  view: True
  dispatch: {enable: True}

sample_send:
  args:
    input: {dtype: tensor}
  returns:
    output: {dtype: tensor}
  dispatch: {enable: True, is_comm_op: True, Ascend: SampleSendAscend}

sample_disabled:
  args:
    input: {dtype: tensor}
  returns:
    output: {dtype: tensor}
  dispatch: {enable: False}

sample_graph_only:
  args:
    input: {dtype: any}
  returns:
    output: {dtype: tensor}
