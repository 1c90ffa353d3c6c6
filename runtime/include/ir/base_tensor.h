#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "ir/tensor_storage_info.h"
#include "ir/value.h"
#include "mindapi/base/shape_vector.h"
#include "mindapi/base/type_id.h"

#pragma GCC visibility push(default)
namespace opgen::internal {
struct DataDependentShape;
}  // namespace opgen::internal

namespace mindspore {

// A handle to storage, together with the layout through which a tensor sees it.
struct DeviceSync;
using DeviceSyncPtr = std::shared_ptr<DeviceSync>;

namespace tensor {

class BaseTensor final : public Value {
 public:
  // A tensor without storage, as inference makes it. opgen::MakeTensor makes one with data.
  BaseTensor(TypeId data_type, ShapeVector shape);
  ~BaseTensor() override;

  TypeId data_type() const { return data_type_; }
  const ShapeVector &shape() const { return shape_; }
  // The number of elements.
  size_t DataSize() const;

  const DeviceSyncPtr &device_address() const { return device_address_; }
  void set_device_address(const DeviceSyncPtr &address);

  // Null unless this is a view.
  TensorStorageInfoPtr storage_info() const;
  bool is_contiguous() const;

  std::string ToString() const override;

 private:
  friend struct opgen::internal::DataDependentShape;

  TypeId data_type_;
  ShapeVector shape_;
  ShapeVector bounds_;  // Empty, unless the kernel that is to fill this will settle its shape.
  DeviceSyncPtr device_address_;
};
using BaseTensorPtr = std::shared_ptr<BaseTensor>;

}  // namespace tensor
}  // namespace mindspore
#pragma GCC visibility pop
