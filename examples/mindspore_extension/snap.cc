#include "example_ops/snap.h"

#include <cmath>

using opgen::DType, opgen::Input, opgen::Output, opgen::Scalar, opgen::TensorSpec;

TensorSpec example_ops::SnapInfer(const TensorSpec &x, const std::string &direction, Scalar step, DType dtype) {
  opgen::Require(direction == "down" || direction == "up", "'direction' must be 'down' or 'up'");
  opgen::Require(step.As<double>() > 0, "'step' must be positive");
  return {dtype, x.shape};
}

void example_ops::SnapKernel(const Input &x, const std::string &direction, Scalar step, DType dtype,
                             const Output &out) {
  const bool is_down = direction == "down";
  const double width = step.As<double>();
  opgen::Dispatch<float, double>(x.dtype, [&](auto from) {
    opgen::Dispatch<float, double>(dtype, [&](auto to) {
      const auto *xs = x.data<decltype(from)>();
      auto *result = out.data<decltype(to)>();
      for (int64_t i = 0, size = x.size(); i < size; ++i) {
        result[i] = width * (is_down ? std::floor(xs[i] / width) : std::ceil(xs[i] / width));
      }
    });
  });
}
