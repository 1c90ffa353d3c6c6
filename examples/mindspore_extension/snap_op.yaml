# Text, a number, a dtype that belongs to the primitive, and no backward.
snap:
  args:
    x:
      dtype: tensor
    direction:
      dtype: str
      default: "'down'"
    step:
      dtype: number
    dtype:
      dtype: TypeId
      default: mstype.float32
      arg_handler: dtype_to_type_id
      prim_init: True
  returns:
    out:
      dtype: tensor
  dispatch:
    enable: True
