cast:
  args:
    input:
      dtype: tensor
    dtype:
      dtype: TypeId
      arg_handler: dtype_to_type_id
      prim_init: True
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
