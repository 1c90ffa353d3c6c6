// The one table of element types. Include opgen/kernel.h to use them.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include "opgen/half.h"

// A row has the type's name, its C++ type, its name in Python, and its number in CANN's aclDataType.
#define OPGEN_DTYPES(ROW)                              \
  ROW(Bool, bool, "bool", 12)                          \
  ROW(Int8, int8_t, "int8", 2)                         \
  ROW(Int16, int16_t, "int16", 6)                      \
  ROW(Int32, int32_t, "int32", 3)                      \
  ROW(Int64, int64_t, "int64", 9)                      \
  ROW(UInt8, uint8_t, "uint8", 4)                      \
  ROW(UInt16, uint16_t, "uint16", 7)                   \
  ROW(UInt32, uint32_t, "uint32", 8)                   \
  ROW(UInt64, uint64_t, "uint64", 10)                  \
  ROW(Float16, ::opgen::Float16, "float16", 1)         \
  ROW(BFloat16, ::opgen::BFloat16, "bfloat16", 27)     \
  ROW(Float32, float, "float32", 0)                    \
  ROW(Float64, double, "float64", 11)                  \
  ROW(Complex64, std::complex<float>, "complex64", 16) \
  ROW(Complex128, std::complex<double>, "complex128", 17)

namespace opgen {

#define OPGEN_ROW(name, ...) k##name,
enum class DType { OPGEN_DTYPES(OPGEN_ROW) };
#undef OPGEN_ROW

namespace internal {

struct DTypeRow {
  DType dtype;
  const char *name;
  size_t size;
  int acl_id;
};

#define OPGEN_ROW(name, type, text, acl_id) {DType::k##name, text, sizeof(type), acl_id},
inline constexpr DTypeRow kDTypes[] = {OPGEN_DTYPES(OPGEN_ROW)};
#undef OPGEN_ROW

constexpr const DTypeRow &RowOf(DType dtype) { return kDTypes[static_cast<size_t>(dtype)]; }
constexpr int64_t ElementSize(DType dtype) { return static_cast<int64_t>(RowOf(dtype).size); }

template <typename T>
struct DTypeOf;
#define OPGEN_ROW(name, type, ...)                 \
  template <>                                      \
  struct DTypeOf<type> {                           \
    static constexpr DType value = DType::k##name; \
  };
OPGEN_DTYPES(OPGEN_ROW)
#undef OPGEN_ROW

// Calls `body` with a zero of the type that `dtype` stands for.
template <typename Body>
auto WithZeroOf(DType dtype, const Body &body) {
#define OPGEN_ROW(name, type, ...) \
  case DType::k##name:             \
    return body(type{});
  switch (dtype) { OPGEN_DTYPES(OPGEN_ROW) }
#undef OPGEN_ROW
  throw std::logic_error("there is no such dtype");
}

struct TypeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void ThrowUnsupported(DType found, std::initializer_list<DType> supported) {
  std::string names;
  for (DType dtype : supported) names.append(names.empty() ? "" : " or ").append(RowOf(dtype).name);
  throw TypeError("the dtype must be " + names + ", but got " + RowOf(found).name);
}

}  // namespace internal

template <typename T>
inline constexpr DType kDTypeOf = internal::DTypeOf<T>::value;

// As Python spells it: "float32".
constexpr const char *NameOf(DType dtype) { return internal::RowOf(dtype).name; }

// Calls `body` with a zero of the one of Types that `dtype` stands for, or raises TypeError in Python.
//
//   Dispatch<float, double>(x.dtype, [&](auto zero) { using T = decltype(zero); ... });
template <typename... Types, typename Body>
void Dispatch(DType dtype, Body &&body) {
  const bool found = ((dtype == kDTypeOf<Types> && (body(Types{}), true)) || ...);
  if (!found) internal::ThrowUnsupported(dtype, {kDTypeOf<Types>...});
}

}  // namespace opgen
