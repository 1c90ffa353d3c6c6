// Moves data into and out of the embedded runtime's tensors.
#pragma once

#include <vector>

#include "ir/base_tensor.h"
#include "opgen/number.h"

#pragma GCC visibility push(default)
namespace opgen {

// `values` are in row-major order, one for each element, and are converted to `type`.
mindspore::tensor::BaseTensorPtr MakeTensor(mindspore::TypeId type, const ShapeVector &shape,
                                            const std::vector<Number> &values);

// Synchronizes, then gives the elements in row-major order. T is double or int64_t.
template <typename T = double>
[[gnu::visibility("default")]] std::vector<T> ReadTensor(const mindspore::tensor::BaseTensorPtr &tensor);

// Runs every pending task, and rethrows the first exception that a task threw.
void Synchronize();

}  // namespace opgen
#pragma GCC visibility pop
