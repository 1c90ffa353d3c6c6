#include "catalog/softmax.h"

#include <cmath>

#include "ops/support/elements.h"

namespace catalog {

TensorSpec SoftmaxInfer(const TensorSpec &input, int64_t dim) {
  AxisIndex(dim, input.shape);  // Refuses a missing axis.
  RequireFloat(input.dtype);
  return input;
}

void SoftmaxKernel(const Input &input, int64_t dim, const Output &output) {
  const Lanes lanes(input.shape, dim);
  std::vector<double> values = Read<double>(input);
  for (int64_t lane = 0; lane < lanes.count(); ++lane) {
    const auto at = [&](int64_t k) -> double & { return values[lanes.Index(lane, k)]; };
    // Subtracting the greatest element keeps exp from overflowing, and cancels out.
    double greatest = -HUGE_VAL;
    for (int64_t k = 0; k < lanes.length(); ++k) {
      greatest = std::fmax(greatest, at(k));
    }
    double total = 0;
    for (int64_t k = 0; k < lanes.length(); ++k) {
      at(k) = std::exp(at(k) - greatest);
      total += at(k);
    }
    for (int64_t k = 0; k < lanes.length(); ++k) {
      at(k) /= total;
    }
  }
  Write(values, output);
}

}  // namespace catalog
