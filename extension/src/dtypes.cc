#include "extension/src/dtypes.h"

#include <iterator>

#include "opgen/internal/argument.h"

namespace opgen {
namespace {

struct Row {
  const char *name;
  mindspore::TypeId id;
  size_t size;
};

// In the order of DType.
constexpr Row kRows[] = {
    {"bool", mindspore::kNumberTypeBool, 1},
    {"int8", mindspore::kNumberTypeInt8, 1},
    {"int16", mindspore::kNumberTypeInt16, 2},
    {"int32", mindspore::kNumberTypeInt32, 4},
    {"int64", mindspore::kNumberTypeInt64, 8},
    {"uint8", mindspore::kNumberTypeUInt8, 1},
    {"uint16", mindspore::kNumberTypeUInt16, 2},
    {"uint32", mindspore::kNumberTypeUInt32, 4},
    {"uint64", mindspore::kNumberTypeUInt64, 8},
    {"float16", mindspore::kNumberTypeFloat16, 2},
    {"bfloat16", mindspore::kNumberTypeBFloat16, 2},
    {"float32", mindspore::kNumberTypeFloat32, 4},
    {"float64", mindspore::kNumberTypeFloat64, 8},
    {"complex64", mindspore::kNumberTypeComplex64, 8},
    {"complex128", mindspore::kNumberTypeComplex128, 16},
};
static_assert(std::size(kRows) == std::tuple_size_v<internal::ElementTypes>);

const Row &RowOf(DType dtype) { return kRows[static_cast<size_t>(dtype)]; }

}  // namespace

const char *NameOf(DType dtype) { return RowOf(dtype).name; }

namespace internal {

mindspore::TypeId IdOf(DType dtype) { return RowOf(dtype).id; }

size_t ElementSize(DType dtype) { return RowOf(dtype).size; }

DType DTypeFromId(int64_t type_id) {
  for (const Row &row : kRows) {
    if (row.id == type_id) return static_cast<DType>(&row - kRows);
  }
  throw TypeError("extensions do not support the dtype with the id " + std::to_string(type_id));
}

void ThrowUnsupported(DType found, std::initializer_list<DType> supported) {
  std::string names;
  for (DType dtype : supported) names += (names.empty() ? "" : " or ") + std::string(NameOf(dtype));
  throw TypeError("the dtype must be " + names + ", but got " + NameOf(found));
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

}  // namespace internal
}  // namespace opgen
