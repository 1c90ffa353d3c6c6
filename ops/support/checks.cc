#include "ops/support/checks.h"

#include <stdexcept>
#include <string>

namespace catalog {
namespace {

std::string ToString(const Shape &shape) {
  std::string extents;
  for (const Extent &extent : shape) {
    extents += (extents.empty() ? "" : ", ") + std::to_string(extent);
  }
  return "[" + extents + "]";
}

}  // namespace

void Refuse(std::initializer_list<Phrase> message) {
  std::string text;
  for (const Phrase &phrase : message) {
    text += phrase.text != nullptr    ? phrase.text
            : phrase.shape != nullptr ? ToString(*phrase.shape)
                                      : std::to_string(phrase.number);
  }
  throw std::invalid_argument(text);
}

bool IsFloat(DType dtype) {
  return dtype == DType::kFloat16 || dtype == DType::kBFloat16 || dtype == DType::kFloat32 ||
         dtype == DType::kFloat64;
}

void RequireFloat(DType dtype) {
  if (!IsFloat(dtype)) {
    Refuse({"expected a floating-point tensor, got ", dtype});
  }
}

void RequireSameType(const TensorSpec &left, const TensorSpec &right) {
  if (left.dtype != right.dtype) {
    Refuse({"expected tensors of one type, got ", left.dtype, " and ", right.dtype});
  }
}

void CheckOptionalVector(const std::optional<TensorSpec> &vector, const char *name, DType dtype,
                         Extent length) {
  if (!vector.has_value()) {
    return;
  }
  const TensorSpec expected{dtype, {length}};
  if (vector->shape != expected.shape) {
    Refuse({name, " must have the shape ", expected.shape, ", got ", vector->shape});
  }
  RequireSameType(expected, *vector);
}

DType TypeOf(const Scalar &scalar) {
  if (std::holds_alternative<bool>(scalar.value)) {
    return DType::kBool;
  }
  return std::holds_alternative<int64_t>(scalar.value) ? DType::kInt64 : DType::kFloat32;
}

void CheckScalarSuits(const Scalar &scalar, DType dtype) {
  if (IsFloat(TypeOf(scalar)) && !IsFloat(dtype)) {
    Refuse({"a float scalar needs a floating-point tensor, got ", dtype});
  }
}

}  // namespace catalog
