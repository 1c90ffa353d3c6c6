// The core's table of types, by MindSpore's numbers.
#pragma once

#include <cstddef>
#include <optional>

#include "mindapi/base/type_id.h"
#include "opgen/kernel.h"
#include "opgen/number.h"

namespace opgen::internal {

mindspore::TypeId IdOf(DType dtype);
std::optional<DType> FindDType(int64_t id);
// Throws for a type that host tensors cannot have.
DType DTypeFromId(int64_t id);

// Whether every value of `other` is also a value of `dtype`.
bool Holds(DType dtype, DType other);

// A complex element can be stored, as its real part, but loading one throws.
Number LoadNumber(DType dtype, const std::byte *source);
void StoreNumber(DType dtype, Number number, std::byte *destination);

}  // namespace opgen::internal
