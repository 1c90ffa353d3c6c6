#include "my_ops/twice.h"

namespace my_ops {

constexpr int kFactor = 2;

opgen::TensorSpec TwiceInfer(const opgen::TensorSpec &input) { return input; }

void TwiceKernel(const opgen::Input &input, const opgen::Output &output) {
  opgen::Dispatch<float, double>(input.dtype, [&](auto zero) {
    using T = decltype(zero);
    for (int64_t i = 0; i < input.size(); ++i) {
      output.data<T>()[i] = input.data<T>()[i] * kFactor;
    }
  });
}

}  // namespace my_ops
