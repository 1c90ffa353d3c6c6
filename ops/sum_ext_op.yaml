sum_ext:
  args:
    input:
      dtype: tensor
    dim:
      dtype: tuple[int]
      default: None
      type_cast: int, list[int]
    keepdim:
      dtype: bool
      default: False
    dtype:
      dtype: TypeId
      arg_handler: dtype_to_type_id
      default: None
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
