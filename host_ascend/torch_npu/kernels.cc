// The further kernels that a transformer's training step needs in PyTorch. torch_npu launches an op's kernel only if
// CANN also has its sibling, such as the one for a scalar.
#include <algorithm>
#include <cmath>

#include "host_ascend/src/built_in.h"

namespace opgen::host_ascend {

KERNEL(aclnnInplaceAdds, Tensor x, Number term, Number alpha) {
  Map(x, [&](Number a) { return a + alpha * term; }, x);
}
KERNEL(aclnnRsubs, Tensor x, Number from, Number alpha, Tensor out) {
  Map(out, [&](Number a) { return from - alpha * a; }, x);
}
KERNEL(aclnnInplaceMul, Tensor x, Tensor y) { Map(x, std::multiplies<>(), x, y); }
KERNEL(aclnnGtTensor, Tensor x, Tensor y, Tensor out) { Map(out, std::greater<>(), x, y); }
KERNEL(aclnnInplaceMaskedFillScalar, Tensor x, Tensor mask, Number value) {
  Map(x, [value](Number a, Number is_masked) { return is_masked != 0 ? value : a; }, x, mask);
}

KERNEL(aclnnSoftmax, Tensor x, int64_t axis, Tensor out) {
  if (axis < 0) axis += x.shape.size();
  for (Tensor *tensor : {&x, &out}) {
    std::swap(tensor->shape.at(axis), tensor->shape.back());
    std::swap(tensor->strides.at(axis), tensor->strides.back());
  }
  for (int64_t start = 0, width = x.shape.back(); start < x.size(); start += width) {
    Number highest = x[start], total = 0;
    for (int64_t i = start; i < start + width; ++i) highest = std::max(highest, x[i]);
    for (int64_t i = start; i < start + width; ++i) total += std::exp(x[i] - highest);
    for (int64_t i = start; i < start + width; ++i) out.Set(i, std::exp(x[i] - highest) / total);
  }
}

}  // namespace opgen::host_ascend
