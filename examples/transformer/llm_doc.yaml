attend:
  description: Causal attention. The query at each of `positions` sees the keys and values up to that position.
draw_token:
  description: Draws an index at random, in proportion to `probabilities`.
likely_tokens:
  description: Gives the indexes at which `probabilities` reaches `threshold`.
rms_norm:
  description: Divides `x` by its root mean square along the last axis, and multiplies it by `weight`.
rotary:
  description: Turns pairs of features of `x`, one from each half of the last axis, by angles that grow with `positions`.
store:
  description: Writes `rows` to `cache` at `positions`, in place, and returns `cache`.
swiglu:
  description: Gives `silu(a) * b`, where `a` and `b` are the halves of the last axis of `x`.
