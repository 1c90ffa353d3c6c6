// The arguments of aclnn kernels.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernel/strides.h"

namespace opgen::host_ascend {

// Wide enough for every real element, int64 included.
using Number = long double;

using ElementType = internal::DTypeRow;
using Shape = internal::Dims;

// Null if the stand-in has no such type.
const ElementType *FindElementType(int acl_id);

// Both throw for complex types.
Number Load(const ElementType &type, const void *element);
void Store(const ElementType &type, void *element, Number value);

struct Tensor {
  const ElementType *type;
  Shape shape;
  Shape strides;  // In elements, as is the offset.
  int64_t offset;
  int format;
  char *storage;                     // It moves between the runs of an executor.
  std::optional<Shape> filled = {};  // The shape of the last result, if that depends on the data.

  int64_t size() const { return internal::Product(shape); }
  // Where in the storage the element with that row-major index is.
  int64_t place(int64_t index) const { return offset + internal::PlaceOf(index, shape, strides); }
  char *address(int64_t index) const { return storage + place(index) * type->size; }
  Number operator[](int64_t index) const { return Load(*type, address(index)); }
  void Set(int64_t index, Number value) const { Store(*type, address(index), value); }
  // The same elements, repeated as NumPy would. Throws if they cannot be.
  Tensor BroadcastTo(const Shape &target) const;
};

struct TypedScalar {
  const ElementType *type;
  Number value;

  Scalar Plain() const;
};

using TensorPtr = std::shared_ptr<Tensor>;
using TensorList = std::vector<TensorPtr>;

// The first alternative is a null pointer, or an undefined aclDataType.
using Value = std::variant<std::monostate, TensorPtr, TensorList, TypedScalar, std::vector<int64_t>, std::vector<float>,
                           std::vector<bool>, int64_t, bool, double, const ElementType *, std::string>;
using Values = std::vector<Value>;

// In row-major order, between tensors of any strides and element types. `from` repeats if it is the shorter.
void Copy(const Tensor &from, const Tensor &to);

}  // namespace opgen::host_ascend
