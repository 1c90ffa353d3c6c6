// All that an op's infer and kernel functions need. It includes nothing of a framework, so they compile quickly.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "opgen/dtype.h"
#include "opgen/extent.h"
#include "opgen/half.h"
#include "opgen/shape.h"

namespace opgen {
namespace internal {

// Extents or strides that are plain numbers.
using Dims = std::vector<int64_t>;

inline int64_t Product(const Dims &extents) {
  int64_t product = 1;
  for (int64_t extent : extents) product *= extent;
  return product;
}

// An output's shape as its infer function gave it, and where its runtime looks for the final one.
struct Shrinkable {
  const Dims *inferred = nullptr;
  Dims *result = nullptr;
};

}  // namespace internal

// A contiguous, row-major tensor, valid until the kernel returns. Use it as Input or Output.
template <typename Void>
class TensorView {
 public:
  TensorView(const TensorSpec &spec, Void *data) : TensorView(spec.dtype, spec.shape, data, {}) {}
  TensorView(DType dtype, std::vector<int64_t> shape, Void *data, internal::Shrinkable shrinkable)
      : dtype(dtype), shape(std::move(shape)), data_(data), shrinkable_(shrinkable) {}

  // So that a kernel can share functions with its infer.
  operator TensorSpec() const { return {dtype, shape}; }

  // The number of elements.
  int64_t size() const { return internal::Product(shape); }

  // Throws unless T is the element type. An empty tensor's data may be null.
  template <typename T>
  auto *data() const {
    if (dtype != kDTypeOf<T>) internal::ThrowUnsupported(dtype, {kDTypeOf<T>});
    return static_cast<std::conditional_t<std::is_const_v<Void>, const T, T> *>(data_);
  }

  Void *untyped_data() const { return data_; }

  // Gives an output its final shape, in which the extents that infer gave as AtMost may be smaller. The result is
  // the first elements of data(). This view's own `shape` stays as it is.
  void Shrink(const std::vector<int64_t> &final_shape) const {
    static_assert(!std::is_const_v<Void>, "only an Output can shrink");
    const internal::Dims &limits = shrinkable_.inferred ? *shrinkable_.inferred : shape;
    bool fits = final_shape.size() == limits.size();
    for (size_t axis = 0; fits && axis < limits.size(); ++axis) {
      const int64_t extent = final_shape[axis];
      fits = internal::IsBound(limits[axis]) ? 0 <= extent && extent <= shape[axis] : extent == limits[axis];
    }
    if (!fits) throw std::logic_error("Shrink can only lower the extents that infer gave as AtMost");
    if (shrinkable_.result) *shrinkable_.result = final_shape;
  }

  DType dtype;
  std::vector<int64_t> shape;

 private:
  Void *data_;
  internal::Shrinkable shrinkable_;
};

using Input = TensorView<const void>;
using Output = TensorView<void>;

// An argument of type `number`.
struct Scalar {
  std::variant<bool, int64_t, double> value;

  template <typename T>
  T As() const {
    return std::visit([](auto number) { return static_cast<T>(number); }, value);
  }
};

// Raises ValueError in Python, with the op's name before `message`.
inline void Require(bool condition, std::string_view message) {
  if (!condition) throw std::invalid_argument(std::string(message));
}

namespace internal {
using RangeFunction = void (*)(const void *body, int64_t begin, int64_t end);
// A runtime that has threads sets this.
inline void (*run_in_parallel)(int64_t count, int64_t grain, RangeFunction function, const void *body) = nullptr;
}  // namespace internal

// Calls `body(begin, end)` for ranges that cover 0 to `count`, on the runtime's threads, and waits for them. A
// range has at least `grain` items, unless it is the only one. What `body` throws is thrown here.
template <typename Body>
void ParallelFor(int64_t count, int64_t grain, const Body &body) {
  if (count <= 0) return;
  if (grain < 1) grain = 1;
  const auto call = [](const void *erased, int64_t begin, int64_t end) {
    (*static_cast<const Body *>(erased))(begin, end);
  };
  if (internal::run_in_parallel == nullptr || count / grain < 2) return call(&body, 0, count);
  internal::run_in_parallel(count, grain, call, &body);
}

}  // namespace opgen
