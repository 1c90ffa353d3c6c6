add_square:
  description: Adds `x * x` to `total` in place, and returns `total`.
affine:
  description: Gives `x * weight + bias`, where `weight` and `bias` run along the last axis of `x`.
axpy:
  description: Gives `alpha * x + y`. `y` is a scalar, or has the shape of `x`.
chop:
  description: Flattens `x` and cuts it into pieces of the given sizes.
ravel_all:
  description: Flattens tensors of any shapes and joins them.
sin_cos:
  description: Gives the sine and the cosine of `x`.
snap:
  description: Rounds `x` down or up to a multiple of `step`.
sum_squares:
  description: Sums `x * x` over `axes`.
