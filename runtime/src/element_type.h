#pragma once

#include <cstddef>

#include "mindapi/base/type_id.h"
#include "opgen/kernel.h"
#include "opgen/number.h"

namespace opgen::internal {

struct ElementType {
  mindspore::TypeId id;
  DType dtype;
  size_t size;
  bool is_signed;
  int digits;        // Of magnitude, in binary.
  int max_exponent;  // 0 for an integer type.
  Number (*load)(const std::byte *source);
  void (*store)(Number value, std::byte *destination);

  // Whether every value of `other` is also a value of this type.
  bool Holds(const ElementType &other) const {
    return digits >= other.digits && max_exponent >= other.max_exponent &&
           (is_signed || !other.is_signed);
  }
};

// Null for a type that host tensors cannot have.
const ElementType *FindElementType(mindspore::TypeId id);
// These throw for such a type.
const ElementType &GetElementType(mindspore::TypeId id);
const ElementType &GetElementType(DType dtype);

}  // namespace opgen::internal
