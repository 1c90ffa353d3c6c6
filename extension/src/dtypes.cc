#include "extension/src/dtypes.h"

#include <iterator>

#include "opgen/internal/argument.h"

namespace opgen::internal {
namespace {

// In the order of DType.
constexpr mindspore::TypeId kIds[] = {
    mindspore::kNumberTypeBool,
    mindspore::kNumberTypeInt8,
    mindspore::kNumberTypeInt16,
    mindspore::kNumberTypeInt32,
    mindspore::kNumberTypeInt64,
    mindspore::kNumberTypeUInt8,
    mindspore::kNumberTypeUInt16,
    mindspore::kNumberTypeUInt32,
    mindspore::kNumberTypeUInt64,
    mindspore::kNumberTypeFloat16,
    mindspore::kNumberTypeBFloat16,
    mindspore::kNumberTypeFloat32,
    mindspore::kNumberTypeFloat64,
    mindspore::kNumberTypeComplex64,
    mindspore::kNumberTypeComplex128,
};
static_assert(std::size(kIds) == std::tuple_size_v<ElementTypes>);

}  // namespace

mindspore::TypeId IdOf(DType dtype) { return kIds[static_cast<size_t>(dtype)]; }

DType DTypeFromId(int64_t type_id) {
  for (const mindspore::TypeId &id : kIds) {
    if (id == type_id) return static_cast<DType>(&id - kIds);
  }
  throw TypeError("extensions do not support the dtype with the id " + std::to_string(type_id));
}

mindspore::ops::OP_DTYPE ElementOf(mindspore::ops::OP_DTYPE type) {
  using namespace mindspore::ops;
  switch (type) {
    case DT_TUPLE_BOOL:
    case DT_LIST_BOOL:
      return DT_BOOL;
    case DT_TUPLE_INT:
    case DT_LIST_INT:
      return DT_INT;
    case DT_TUPLE_FLOAT:
    case DT_LIST_FLOAT:
      return DT_FLOAT;
    case DT_TUPLE_TENSOR:
    case DT_LIST_TENSOR:
      return DT_TENSOR;
    default:
      return type;
  }
}

}  // namespace opgen::internal
