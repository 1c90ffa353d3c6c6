#include "catalog/max_dim.h"

#include "ops/support/elements.h"

namespace catalog {

std::tuple<TensorSpec, TensorSpec> MaxDimInfer(const TensorSpec &input, int64_t dim, bool keepdim) {
  const Axes searched(input.shape, {dim});
  searched.RequireNotEmpty();
  const Shape shape = searched.Reduced(keepdim);
  return {{input.dtype, shape}, {DType::kInt64, shape}};
}

void MaxDimKernel(const Input &input, int64_t dim, bool, const Output &values,
                  const Output &indices) {
  const Lanes lanes(input.shape, dim);
  const std::vector<int64_t> positions = PositionsOfMax(input, lanes);
  Write(positions, indices);
  Widen(input.dtype, [&](auto zero) {
    using T = decltype(zero);
    const std::vector<T> elements = Read<T>(input);
    std::vector<T> greatest(lanes.count());
    for (int64_t lane = 0; lane < lanes.count(); ++lane) {
      greatest[lane] = elements[lanes.Index(lane, positions[lane])];
    }
    Write(greatest, values);
  });
}

}  // namespace catalog
