full:
  args:
    size:
      dtype: tuple[int]
      type_cast: int, list[int]
    fill_value:
      dtype: number
    dtype:
      dtype: TypeId
      arg_handler: dtype_to_type_id
      default: None
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
