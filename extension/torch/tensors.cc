// PyTorch's tensors as Arguments.
#include <algorithm>

#include "extension/torch/adapter.h"

namespace opgen::pytorch {
namespace {

int32_t IdOf(DType dtype) {
#define OPGEN_ROW(ours, theirs) \
  case DType::k##ours:          \
    return aoti_torch_dtype_##theirs();
  switch (dtype) { OPGEN_TORCH_DTYPES(OPGEN_ROW) }
#undef OPGEN_ROW
  return -1;
}

DType DTypeWithId(int32_t id) {
  for (const DTypeRow &row : kDTypes) {
    if (IdOf(row.dtype) == id) return row.dtype;
  }
  throw TypeError("a tensor has a dtype that no kernel can take");
}

// As PyTorch lays out a new tensor, also an empty one.
Dims ContiguousStrides(const Dims &shape) {
  Dims strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * std::max<int64_t>(shape[axis], 1);
  return strides;
}

}  // namespace

Argument Tensors::Adopt(AtenTensorOpaque *handle) {
  if (handles_.empty()) handles_.reserve(8);
  handles_.emplace_back(handle);
  return {Argument::Kind::kTensor, {}, {BitsAs<int64_t>(handle)}};
}

void Tensors::Describe(Argument *tensor) {
  AtenTensorOpaque *handle = HandleOf(*tensor);
  if (Ask(aoti_torch_get_layout, handle) != aoti_torch_layout_strided()) throw TypeError("tensors must be strided");
  const int32_t type = Ask(aoti_torch_get_device_type, handle), index = Ask(aoti_torch_get_device_index, handle);
  if (has_device_ && (type != type_ || index != index_)) throw std::runtime_error("tensors must be on one device");
  has_device_ = true, type_ = type, index_ = index;

  const int64_t rank = Ask(aoti_torch_get_dim, handle), *shape = Ask(aoti_torch_get_sizes, handle);
  tensor->dtype = DTypeWithId(Ask(aoti_torch_get_dtype, handle));
  tensor->shape.assign(shape, shape + rank);
  if (!Ask(aoti_torch_is_contiguous, handle)) {
    const int64_t *strides = Ask(aoti_torch_get_strides, handle);
    tensor->strides.assign(strides, strides + rank);
  }
  Locate(tensor);
}

void Tensors::Locate(Argument *tensor) const {
  if (tensor->size() == 0) return;
  const auto first = reinterpret_cast<uintptr_t>(Ask(aoti_torch_get_data_ptr, HandleOf(*tensor)));
  const int64_t width = ElementSize(tensor->dtype);
  // Storages overlap if they come from NumPy, so the host's memory counts as one, which starts just above null.
  constexpr uintptr_t kLowest = 64;
  tensor->offset = is_on_cpu() ? (first - kLowest) / width : Ask(aoti_torch_get_storage_offset, HandleOf(*tensor));
  tensor->storage = reinterpret_cast<void *>(first - tensor->offset * width);
}

void Tensors::Allocate(Argument *tensor) {
  AtenTensorOpaque *handle;
  Check(aoti_torch_empty_strided(tensor->shape.size(), tensor->shape.data(), ContiguousStrides(tensor->shape).data(),
                                 IdOf(tensor->dtype), type_, index_, &handle));
  tensor->number = Adopt(handle).number;
  Locate(tensor);
}

AtenTensorOpaque *Tensors::Yield(const Argument &tensor) {
  if (!tensor.bounds.empty()) {  // A copy, so that the room which the kernel did not need is freed.
    AtenTensorOpaque *start;
    Check(aoti_torch__reinterpret_tensor(HandleOf(tensor), tensor.shape.size(), tensor.shape.data(),
                                         ContiguousStrides(tensor.shape).data(), 0, &start));
    Adopt(start);
    Argument exact = Argument::Tensor(tensor.dtype, tensor.shape);
    Allocate(&exact);
    Check(aoti_torch_copy_(HandleOf(exact), start, false));
    return Yield(exact);
  }
  const auto is_it = [&](const auto &handle) { return handle.get() == HandleOf(tensor); };
  return std::find_if(handles_.rbegin(), handles_.rend(), is_it)->release();
}

}  // namespace opgen::pytorch
