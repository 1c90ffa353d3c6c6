#pragma once

#include <cstddef>
#include <memory>

#include "ir/base_tensor.h"

namespace opgen::internal {

// The memory that a tensor and its views share. It exists from the call of the op that produces
// it, but has no bytes until that op's task runs.
class Storage {
 public:
  explicit Storage(size_t size) : size_(size) {}

  size_t size() const { return size_; }
  bool allocated() const { return bytes_ != nullptr; }
  std::byte *data() const { return bytes_.get(); }

  void Allocate() { bytes_ = std::make_unique<std::byte[]>(size_); }
  void Release() { bytes_.reset(); }

 private:
  size_t size_;
  std::unique_ptr<std::byte[]> bytes_;
};

// Gives `tensor` storage of its own, not yet allocated.
void AttachStorage(mindspore::tensor::BaseTensor *tensor);

// These throw if the tensor has no storage; the second also if the storage has no bytes.
const std::shared_ptr<Storage> &StorageOf(const mindspore::tensor::BaseTensor &tensor);
std::byte *MemoryOf(const mindspore::tensor::BaseTensor &tensor);

// Refuses a shape that no tensor can have.
int64_t CountElements(const ShapeVector &shape);

// A tensor on the storage of `base`.
mindspore::tensor::BaseTensorPtr MakeView(const mindspore::tensor::BaseTensor &base,
                                          const mindspore::TensorStorageInfoPtr &layout);

// An output to which an infer function gave an extent with opgen::AtMost.
struct DataDependentShape {
  // A tensor without storage. It has the largest shape that `inferred` allows, until it is settled.
  static mindspore::tensor::BaseTensorPtr MakeOutput(mindspore::TypeId type,
                                                     const ShapeVector &inferred);
  // What was inferred; empty if the shape is settled.
  static const ShapeVector &Bounds(const mindspore::tensor::BaseTensor &tensor);
  static void Settle(mindspore::tensor::BaseTensor *tensor, const ShapeVector &shape);
};

}  // namespace opgen::internal

// The layout is kept here and not in the tensor, so that the output of an in-place op, which takes
// its input's address, also takes its strides.
struct mindspore::DeviceSync {
  std::shared_ptr<opgen::internal::Storage> storage;
  TensorStorageInfoPtr layout;  // Null for all of the storage, in row-major order.
};
