// Tensors: their storage, their layout and access to their elements.
#include "opgen/tensor.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "element_type.h"
#include "kernel/strides.h"
#include "opgen/host_kernel.h"
#include "storage.h"
#include "value_cast.h"
#include "view/view_strides_calculator.h"

using mindspore::tensor::BaseTensor;
using mindspore::tensor::BaseTensorPtr;
using opgen::internal::CountElements;

int64_t opgen::internal::CountElements(const ShapeVector &shape) {
  // Small enough that a size in bytes cannot overflow.
  constexpr int64_t kMaxElements =
      std::numeric_limits<std::ptrdiff_t>::max() / sizeof(std::complex<double>);
  int64_t count = 1;
  bool is_empty = false;
  for (const int64_t extent : shape) {
    if (extent < 0 || extent > kMaxElements / count) {
      MS_LOG(EXCEPTION) << "a tensor cannot have the shape " << shape;
    }
    // Strides are products of the other extents, so those must fit even if this one is zero.
    is_empty = is_empty || extent == 0;
    count *= extent == 0 ? 1 : extent;
  }
  return is_empty ? 0 : count;
}

namespace {

size_t WidthOf(mindspore::TypeId type) {
  return opgen::internal::RowOf(opgen::internal::DTypeFromId(type)).size;
}

bool LiesWithin(const mindspore::TensorStorageInfo &layout, int64_t capacity) {
  if (layout.strides.size() != layout.shape.size()) {
    return false;
  }
  if (CountElements(layout.shape) == 0) {
    return true;
  }
  auto lowest = static_cast<int64_t>(layout.storage_offset);
  int64_t highest = lowest;
  for (size_t axis = 0; axis < layout.shape.size(); ++axis) {
    const int64_t reach = (layout.shape[axis] - 1) * layout.strides[axis];
    (reach < 0 ? lowest : highest) += reach;
  }
  return lowest >= 0 && highest < capacity;
}

}  // namespace

namespace mindspore {

TensorStorageInfo::TensorStorageInfo(ShapeVector shape, std::vector<int64_t> strides,
                                     size_t storage_offset, ShapeVector ori_shape,
                                     std::vector<int64_t> ori_strides, bool is_contiguous)
    : shape(std::move(shape)),
      strides(std::move(strides)),
      storage_offset(storage_offset),
      ori_shape(std::move(ori_shape)),
      ori_strides(std::move(ori_strides)),
      is_contiguous(is_contiguous) {}

namespace tensor {

BaseTensor::BaseTensor(TypeId data_type, ShapeVector shape)
    : data_type_(data_type), shape_(std::move(shape)) {
  WidthOf(data_type);     // Refuses an unknown type.
  CountElements(shape_);  // Refuses an impossible shape.
}

BaseTensor::~BaseTensor() = default;

size_t BaseTensor::DataSize() const { return static_cast<size_t>(CountElements(shape_)); }

void BaseTensor::set_device_address(const DeviceSyncPtr &address) {
  // An infer function that disagrees with an in-place input must not lead a kernel out of bounds.
  if (address != nullptr) {
    const auto capacity = static_cast<int64_t>(address->storage->size() / WidthOf(data_type_));
    const TensorStorageInfoPtr &layout = address->layout;
    if (layout == nullptr ? CountElements(shape_) > capacity
                          : layout->shape != shape_ || !LiesWithin(*layout, capacity)) {
      MS_LOG(EXCEPTION) << ToString() << " does not fit the storage that it was given";
    }
  }
  device_address_ = address;
}

TensorStorageInfoPtr BaseTensor::storage_info() const {
  return device_address_ == nullptr ? nullptr : device_address_->layout;
}

bool BaseTensor::is_contiguous() const {
  const TensorStorageInfoPtr layout = storage_info();
  return layout == nullptr || layout->is_contiguous;
}

std::string BaseTensor::ToString() const {
  return (LogStream() << "Tensor(" << data_type_ << ", " << shape_ << ')').str();
}

}  // namespace tensor

namespace ops {

std::vector<int64_t> GetOriStrides(const ShapeVector &shape) {
  CountElements(shape);  // Refuses a shape whose strides would overflow.
  return opgen::internal::RowMajorStrides(shape);
}

bool IsContiguous(const ShapeVector &shape, const std::vector<int64_t> &strides) {
  return CountElements(shape) == 0 || opgen::internal::IsRowMajor(shape, strides);
}

OldTensorInfoPtr GetOldTensorInfo(const BaseTensorPtr &tensor) {
  MS_EXCEPTION_IF_NULL(tensor);
  if (const TensorStorageInfoPtr view = tensor->storage_info()) {
    return std::make_shared<OldTensorInfo>(OldTensorInfo{
        view->shape, view->strides, view->ori_shape, view->ori_strides, view->storage_offset});
  }
  const std::vector<int64_t> strides = GetOriStrides(tensor->shape());
  return std::make_shared<OldTensorInfo>(
      OldTensorInfo{tensor->shape(), strides, tensor->shape(), strides, 0});
}

}  // namespace ops
}  // namespace mindspore

namespace opgen {
namespace internal {

void AttachStorage(BaseTensor *tensor) {
  const size_t size = tensor->DataSize() * WidthOf(tensor->data_type());
  tensor->set_device_address(std::make_shared<mindspore::DeviceSync>(
      mindspore::DeviceSync{std::make_shared<Storage>(size), nullptr}));
}

const std::shared_ptr<Storage> &StorageOf(const BaseTensor &tensor) {
  if (tensor.device_address() == nullptr) {
    MS_LOG(EXCEPTION) << tensor.ToString() << " has no storage";
  }
  return tensor.device_address()->storage;
}

std::byte *MemoryOf(const BaseTensor &tensor) {
  const Storage &storage = *StorageOf(tensor);
  if (!storage.allocated()) {
    MS_LOG(EXCEPTION) << tensor.ToString() << " has no data: its op failed or did not allocate it";
  }
  return storage.data();
}

BaseTensorPtr MakeView(const BaseTensor &base, const mindspore::TensorStorageInfoPtr &layout) {
  MS_EXCEPTION_IF_NULL(layout);
  auto view = std::make_shared<BaseTensor>(base.data_type(), layout->shape);
  view->set_device_address(
      std::make_shared<mindspore::DeviceSync>(mindspore::DeviceSync{StorageOf(base), layout}));
  return view;
}

BaseTensorPtr DataDependentShape::MakeOutput(mindspore::TypeId type, const ShapeVector &inferred) {
  ShapeVector room = inferred;
  std::transform(room.begin(), room.end(), room.begin(), RoomFor);
  auto tensor = std::make_shared<BaseTensor>(type, room);
  if (room != inferred) {
    tensor->bounds_ = inferred;
  }
  return tensor;
}

const ShapeVector &DataDependentShape::Bounds(const BaseTensor &tensor) { return tensor.bounds_; }

void DataDependentShape::Settle(BaseTensor *tensor, const ShapeVector &shape) {
  tensor->shape_ = shape;
  tensor->bounds_.clear();
}

}  // namespace internal

BaseTensorPtr MakeTensor(mindspore::TypeId type, const ShapeVector &shape,
                         const std::vector<Number> &values) {
  auto tensor = std::make_shared<BaseTensor>(type, shape);
  if (values.size() != tensor->DataSize()) {
    MS_LOG(EXCEPTION) << "the shape " << shape << " needs " << tensor->DataSize() << " values, got "
                      << values.size();
  }
  internal::AttachStorage(tensor.get());
  internal::StorageOf(*tensor)->Allocate();
  Elements elements(tensor);
  int64_t index = 0;
  for (const Number value : values) {
    elements.Set(index++, value);
  }
  return tensor;
}

template <typename T>
std::vector<T> ReadTensor(const BaseTensorPtr &tensor) {
  Synchronize();
  const Elements elements(tensor);
  std::vector<T> values;
  for (int64_t i = 0; i < elements.size(); ++i) {
    if constexpr (std::is_integral_v<T>) {
      values.push_back(elements[i].ToInt64());
    } else {
      values.push_back(elements[i].ToDouble());
    }
  }
  return values;
}

template std::vector<double> ReadTensor(const BaseTensorPtr &);
template std::vector<int64_t> ReadTensor(const BaseTensorPtr &);

}  // namespace opgen
