#pragma once

#include <cstddef>

#include "mindapi/base/type_id.h"
#include "opgen/number.h"

namespace opgen::internal {

struct ElementType {
  mindspore::TypeId id;
  const char *name;
  size_t size;
  bool is_float;
  bool is_signed;
  int digits;  // Of magnitude, in binary.
  Number (*load)(const std::byte *source);
  void (*store)(Number value, std::byte *destination);

  // Whether every value of `other` is also a value of this type.
  bool Holds(const ElementType &other) const {
    return digits >= other.digits && (is_float || !other.is_float) &&
           (is_signed || !other.is_signed);
  }
};

// Null for a type that host tensors cannot have.
const ElementType *FindElementType(mindspore::TypeId id);
// Throws for such a type.
const ElementType &GetElementType(mindspore::TypeId id);

}  // namespace opgen::internal
