// All that an op's infer and kernel functions need. It includes nothing of MindSpore, so they compile quickly.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "opgen/half.h"

namespace opgen {

enum class DType {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

// As Python spells it: "float32".
inline const char *NameOf(DType dtype) {
  constexpr const char *kNames[] = {"bool",     "int8",    "int16",   "int32",     "int64",
                                    "uint8",    "uint16",  "uint32",  "uint64",    "float16",
                                    "bfloat16", "float32", "float64", "complex64", "complex128"};
  return kNames[static_cast<size_t>(dtype)];
}

namespace internal {
// In the order of DType.
using ElementTypes = std::tuple<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
                                Float16, BFloat16, float, double, std::complex<float>, std::complex<double>>;

template <typename T, size_t kIndex = 0>
constexpr DType FindDType() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<kIndex, ElementTypes>>) {
    return static_cast<DType>(kIndex);
  } else {
    return FindDType<T, kIndex + 1>();
  }
}

inline size_t ElementSize(DType dtype) {
  constexpr size_t kSizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
  return kSizes[static_cast<size_t>(dtype)];
}

struct TypeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void ThrowUnsupported(DType found, std::initializer_list<DType> supported) {
  std::string names;
  for (DType dtype : supported) names.append(names.empty() ? "" : " or ").append(NameOf(dtype));
  throw TypeError("the dtype must be " + names + ", but got " + NameOf(found));
}
}  // namespace internal

template <typename T>
inline constexpr DType kDTypeOf = internal::FindDType<T>();

using Shape = std::vector<int64_t>;

// An extent that a graph does not know yet. Only <Class>InferDynamic gets one, or may give one.
inline constexpr int64_t kUnknown = -1;

// For an infer function: an extent that depends on the data. The kernel gets room for `limit`, and calls Shrink.
constexpr int64_t AtMost(int64_t limit) { return limit < 0 ? limit : INT64_MIN + limit; }

namespace internal {
constexpr bool IsBound(int64_t extent) { return extent < INT64_MIN / 2; }
constexpr int64_t RoomFor(int64_t extent) { return IsBound(extent) ? extent - INT64_MIN : extent; }

// An output's shape as its infer function gave it, and where its runtime looks for the final one.
struct Shrinkable {
  const Shape *inferred = nullptr;
  Shape *result = nullptr;
};
}  // namespace internal

// What is known of a tensor before its data is.
struct TensorSpec {
  DType dtype;
  Shape shape;

  // The number of elements.
  int64_t size() const {
    int64_t product = 1;
    for (int64_t extent : shape) product *= extent;
    return product;
  }
};

// A contiguous, row-major tensor, valid until the kernel returns. Use it as Input or Output.
template <typename Void>
class TensorView : public TensorSpec {
 public:
  TensorView(const TensorSpec &spec, Void *data, internal::Shrinkable shrinkable = {})
      : TensorSpec(spec), data_(data), shrinkable_(shrinkable) {}

  // Throws unless T is the element type. An empty tensor's data may be null.
  template <typename T>
  auto *data() const {
    if (dtype != kDTypeOf<T>) internal::ThrowUnsupported(dtype, {kDTypeOf<T>});
    return static_cast<std::conditional_t<std::is_const_v<Void>, const T, T> *>(data_);
  }

  Void *untyped_data() const { return data_; }

  // Gives an output its final shape, in which the extents that infer gave as AtMost may be smaller. The result is
  // the first elements of data(). This view's own `shape` stays as it is.
  void Shrink(const Shape &final_shape) const {
    static_assert(!std::is_const_v<Void>, "only an Output can shrink");
    const Shape &limits = shrinkable_.inferred ? *shrinkable_.inferred : shape;
    bool fits = final_shape.size() == limits.size();
    for (size_t axis = 0; fits && axis < limits.size(); ++axis) {
      const int64_t extent = final_shape[axis];
      fits = internal::IsBound(limits[axis]) ? 0 <= extent && extent <= shape[axis] : extent == limits[axis];
    }
    if (!fits) throw std::logic_error("Shrink can only lower the extents that infer gave as AtMost");
    if (shrinkable_.result) *shrinkable_.result = final_shape;
  }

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

// Calls `body` with a zero of the one of Types that `dtype` stands for, or raises TypeError in Python.
//
//   Dispatch<float, double>(x.dtype, [&](auto zero) { using T = decltype(zero); ... });
template <typename... Types, typename Body>
void Dispatch(DType dtype, Body &&body) {
  const bool found = ((dtype == kDTypeOf<Types> && (body(Types{}), true)) || ...);
  if (!found) internal::ThrowUnsupported(dtype, {kDTypeOf<Types>...});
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
