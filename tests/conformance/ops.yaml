# Each op shows what a kernel was given. cases.txt has the answers.

same:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# `T{1}` for each element.
braced_ones:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

# The next four give their arguments back as numbers, and None as -7.
scalars:
  args:
    x: {dtype: tensor}
    count: {dtype: int}
    ratio: {dtype: float}
    flag: {dtype: bool}
    number: {dtype: number}
    text: {dtype: str}
    dtype: {dtype: TypeId, arg_handler: dtype_to_type_id}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

sequences:
  args:
    x: {dtype: tensor}
    counts: {dtype: "tuple[int]"}
    ratios: {dtype: "tuple[float]"}
    flags: {dtype: "tuple[bool]"}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

optionals:
  args:
    x: {dtype: tensor}
    y: {dtype: tensor, default: None}
    number: {dtype: number, default: None}
    dtype: {dtype: TypeId, default: None, arg_handler: dtype_to_type_id}
    counts: {dtype: "tuple[int]", default: None}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

maybe_count:
  args: {x: {dtype: tensor}, count: {dtype: int, default: None}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

joined:
  args: {tensors: {dtype: "tuple[tensor]"}, more: {dtype: "tuple[tensor]", default: None}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}

halves:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: "tuple[tensor]"}}
  dispatch: {enable: True}

# The positive elements, and how many there are.
positives:
  args: {x: {dtype: tensor}}
  returns: {values: {dtype: tensor}, count: {dtype: tensor}}
  dispatch: {enable: True}

# It reads an element of `source` after it has written others of `target`.
reverse_into:
  args: {target: {dtype: tensor}, source: {dtype: tensor}}
  args_signature: {rw_write: target}
  returns: {out: {dtype: tensor, inplace: target}}
  dispatch: {enable: True}

# Adds 1 to `first` and 10 to `second`.
bump_both:
  args: {first: {dtype: tensor}, second: {dtype: tensor}}
  args_signature: {rw_write: "first, second"}
  returns: {first_out: {dtype: tensor, inplace: first}, second_out: {dtype: tensor, inplace: second}}
  dispatch: {enable: True}

# Adds 1 to each, and counts them.
bump_all:
  args: {tensors: {dtype: "tuple[tensor]"}}
  args_signature: {rw_write: tensors}
  returns: {count: {dtype: tensor}}
  dispatch: {enable: True}

failing:
  args: {x: {dtype: tensor}, how: {dtype: str}}
  returns: {out: {dtype: tensor}}
  dispatch: {enable: True}
