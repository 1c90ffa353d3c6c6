// The kernels of CANN that a small training step needs.
#include <cmath>

#include "host_ascend/src/built_in.h"

namespace opgen::host_ascend {
namespace {

enum Reduction { kNone, kMean, kSum };

}  // namespace

KERNEL(aclnnInplaceCopy, Tensor out, Tensor x) { Copy(x.BroadcastTo(out.shape), out); }
KERNEL(aclnnCast, Tensor x, DataType, Tensor out) { Copy(x, out); }
KERNEL(aclnnInplaceZero, Tensor out) { Fill(out, 0); }
KERNEL(aclnnInplaceOne, Tensor out) { Fill(out, 1); }
KERNEL(aclnnInplaceFillScalar, Tensor out, Number value) { Fill(out, value); }
KERNEL(aclnnExpand, Tensor x, Axes, Tensor out) { Copy(x.BroadcastTo(out.shape), out); }
KERNEL(aclnnRepeat, Tensor x, Axes repeats, Tensor out) {
  // Each axis becomes two, of which the first does not move.
  Tensor tiled = x;
  for (size_t back = 1; back <= x.shape.size(); ++back) {
    tiled.shape.insert(tiled.shape.end() - 2 * back + 1, repeats.at(repeats.size() - back));
    tiled.strides.insert(tiled.strides.end() - 2 * back + 1, 0);
  }
  Copy(tiled, out);
}

KERNEL(aclnnAdd, Tensor x, Tensor y, Number alpha, Tensor out) { AddScaled(x, y, alpha, out); }
KERNEL(aclnnSub, Tensor x, Tensor y, Number alpha, Tensor out) { AddScaled(x, y, -alpha, out); }
KERNEL(aclnnInplaceAdd, Tensor x, Tensor y, Number alpha) { AddScaled(x, y, alpha, x); }
KERNEL(aclnnInplaceSub, Tensor x, Tensor y, Number alpha) { AddScaled(x, y, -alpha, x); }
KERNEL(aclnnMul, Tensor x, Tensor y, Tensor out) { Map(out, std::multiplies<>(), x, y); }
KERNEL(aclnnDiv, Tensor x, Tensor y, Tensor out) { Map(out, std::divides<>(), x, y); }
KERNEL(aclnnMuls, Tensor x, Number factor, Tensor out) { Scale(x, factor, out); }
KERNEL(aclnnInplaceMuls, Tensor x, Number factor) { Scale(x, factor, x); }
KERNEL(aclnnDivs, Tensor x, Number divisor, Tensor out) { Scale(x, 1 / divisor, out); }
KERNEL(aclnnNeg, Tensor x, Tensor out) { Scale(x, -1, out); }
KERNEL(aclnnAdds, Tensor x, Number term, Number alpha, Tensor out) {
  Map(out, [&](Number a) { return a + alpha * term; }, x);
}
KERNEL(aclnnEqScalar, Tensor x, Number other, Tensor out) {
  Map(out, [other](Number a) { return a == other; }, x);
}
KERNEL(aclnnPowTensorScalar, Tensor x, Number exponent, Tensor out) {
  Map(out, [exponent](Number a) { return std::pow(a, exponent); }, x);
}

KERNEL(aclnnSubs, Tensor x, Number term, Number alpha, Tensor out) {
  Map(out, [&](Number a) { return a - alpha * term; }, x);
}
KERNEL(aclnnLeTensor, Tensor x, Tensor y, Tensor out) { Map(out, std::less_equal<>(), x, y); }
KERNEL(aclnnLogicalNot, Tensor x, Tensor out) { Map(out, std::logical_not<>(), x); }
KERNEL(aclnnExp, Tensor x, Tensor out) {
  Map(out, [](Number a) { return std::exp(a); }, x);
}
KERNEL(aclnnRsqrt, Tensor x, Tensor out) {
  Map(out, [](Number a) { return 1 / std::sqrt(a); }, x);
}
KERNEL(aclnnSigmoid, Tensor x, Tensor out) {
  Map(out, [](Number a) { return 1 / (1 + std::exp(-a)); }, x);
}
KERNEL(aclnnArange, Number start, Number, Number step, Tensor out) {
  for (int64_t i = 0; i < out.size(); ++i) out.Set(i, start + i * step);
}
KERNEL(aclnnPermute, Tensor x, Axes axes, Tensor out) {
  Tensor permuted = x;
  for (size_t i = 0; i < axes.size(); ++i) {
    const size_t axis = axes[i] < 0 ? axes[i] + axes.size() : axes[i];
    permuted.shape.at(i) = x.shape.at(axis);
    permuted.strides[i] = x.strides[axis];
  }
  Copy(permuted, out);
}
KERNEL(aclnnCat, TensorList parts, int64_t axis, Tensor out) {
  if (axis < 0) axis += out.shape.size();
  for (const TensorPtr &part : parts) {
    out.shape = part->shape;
    Copy(*part, out);
    out.offset += part->shape.at(axis) * out.strides[axis];
  }
}

KERNEL(aclnnAmax, Tensor x, Axes axes, bool, Tensor out) { Greatest(x, axes, out); }
KERNEL(aclnnReduceSum, Tensor x, Axes axes, bool, DataType, Tensor out) { Sum(x, axes, out, false); }
KERNEL(aclnnMean, Tensor x, Axes axes, bool, DataType, Tensor out) { Sum(x, axes, out, true); }

KERNEL(aclnnMm, Tensor x, Tensor y, Tensor out, CubeMathType) { Multiply(x, y, out); }
KERNEL(aclnnMatmul, Tensor x, Tensor y, Tensor out, CubeMathType) { Multiply(x, y, out); }
KERNEL(aclnnBatchMatMul, Tensor x, Tensor y, Tensor out, CubeMathType) { Multiply(x, y, out); }
KERNEL(aclnnAddmm, Tensor bias, Tensor x, Tensor y, Number beta, Number alpha, Tensor out, CubeMathType) {
  bias = bias.BroadcastTo(out.shape);
  Multiply(x, y, out, [&](int64_t i, Number product) { return beta * bias[i] + alpha * product; });
}

KERNEL(aclnnRelu, Tensor x, Tensor out) {
  Map(out, [](Number a) { return a < 0 ? 0 : a; }, x);
}
KERNEL(aclnnThresholdBackward, Tensor dout, Tensor x, Number threshold, Tensor out) {
  Map(out, [threshold](Number d, Number a) { return a <= threshold ? 0 : d; }, dout, x);
}

KERNEL(aclnnMseLoss, Tensor x, Tensor target, int64_t reduction, Tensor out) {
  const auto squared = [](Number a, Number b) { return (a - b) * (a - b); };
  if (reduction == kNone) return Map(out, squared, x, target);
  target = target.BroadcastTo(x.shape);
  Number sum = 0;
  for (int64_t i = 0, size = x.size(); i < size; ++i) sum += squared(x[i], target[i]);
  out.Set(0, reduction == kMean ? sum / x.size() : sum);
}
KERNEL(aclnnMseLossBackward, Tensor dout, Tensor x, Tensor target, int64_t reduction, Tensor out) {
  const Number factor = Number{2} / (reduction == kMean ? out.size() : 1);
  Map(out, [factor](Number d, Number a, Number b) { return factor * d * (a - b); }, dout, x, target);
}

}  // namespace opgen::host_ascend
