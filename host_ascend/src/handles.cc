// The calls of libnnopbase that make and destroy the arguments of kernels.
#include "host_ascend/src/handles.h"

#include <algorithm>
#include <atomic>

#include "opgen/internal/aclnn_entry.h"

namespace opgen::host_ascend {
namespace {

const ElementType *TypeOf(const char *call, int acl_id) {
  if (const ElementType *type = FindElementType(acl_id)) return type;
  Fail(call, "the stand-in has no aclDataType " + std::to_string(acl_id));
}

void *Create(Value value) { return Handles<Object>::Live().Add({std::move(value)}); }

template <typename T>
T Get(const char *call, void *handle) {
  const Value value = Handles<Object>::Live().Get(call, handle).value;
  if (!std::holds_alternative<T>(value)) Fail(call, "it was given a handle of another kind");
  return std::get<T>(value);
}

template <typename T>
int Destroy(const char *call, void *handle) {
  if (handle == nullptr) return 0;
  Get<T>(call, handle);
  for (void *tensor : Handles<Object>::Live().Get(call, handle).owned) Handles<Object>::Live().Remove(call, tensor);
  Handles<Object>::Live().Remove(call, handle);
  return 0;
}

}  // namespace

void *NewHandle() {
  static std::atomic<uintptr_t> next{0xac1'0000'0000'0000};
  return reinterpret_cast<void *>(next += 16);
}

OPGEN_CANN_API void *aclCreateTensor(const int64_t *shape, uint64_t rank, int type, const int64_t *strides,
                                     int64_t offset, int format, const int64_t *, uint64_t, char *storage) {
  const Shape extents(shape, shape + rank);
  return Create(std::make_shared<Tensor>(Tensor{TypeOf(__func__, type), extents,
                                                strides ? Shape(strides, strides + rank) : internal::RowMajorStrides(extents),
                                                offset, format, storage}));
}

OPGEN_CANN_API void *aclCreateTensorList(void *const *handles, uint64_t size) {
  TensorList tensors;
  for (uint64_t i = 0; i < size; ++i) tensors.push_back(Get<TensorPtr>(__func__, handles[i]));
  return Handles<Object>::Live().Add({std::move(tensors), {handles, handles + size}});
}

OPGEN_CANN_API void *aclCreateScalar(const void *value, int acl_id) {
  const ElementType *type = TypeOf(__func__, acl_id);
  return Create(TypedScalar{type, Load(*type, value)});
}

OPGEN_CANN_API void *aclCreateIntArray(const int64_t *items, uint64_t size) {
  return Create(std::vector<int64_t>(items, items + size));
}
OPGEN_CANN_API void *aclCreateFloatArray(const float *items, uint64_t size) {
  return Create(std::vector<float>(items, items + size));
}
OPGEN_CANN_API void *aclCreateBoolArray(const bool *items, uint64_t size) {
  return Create(std::vector<bool>(items, items + size));
}

// The caller deletes the array.
OPGEN_CANN_API int aclGetViewShape(void *handle, int64_t **extents, uint64_t *rank) {
  const TensorPtr tensor = Get<TensorPtr>(__func__, handle);
  const Shape shape = tensor->filled.value_or(tensor->shape);
  *rank = shape.size();
  *extents = new int64_t[shape.size()];
  std::copy(shape.begin(), shape.end(), *extents);
  return 0;
}

OPGEN_CANN_API int aclDestroyTensor(void *handle) { return Destroy<TensorPtr>(__func__, handle); }
OPGEN_CANN_API int aclDestroyTensorList(void *handle) { return Destroy<TensorList>(__func__, handle); }
OPGEN_CANN_API int aclDestroyScalar(void *handle) { return Destroy<TypedScalar>(__func__, handle); }
OPGEN_CANN_API int aclDestroyIntArray(void *handle) { return Destroy<std::vector<int64_t>>(__func__, handle); }
OPGEN_CANN_API int aclDestroyFloatArray(void *handle) { return Destroy<std::vector<float>>(__func__, handle); }
OPGEN_CANN_API int aclDestroyBoolArray(void *handle) { return Destroy<std::vector<bool>>(__func__, handle); }

}  // namespace opgen::host_ascend
