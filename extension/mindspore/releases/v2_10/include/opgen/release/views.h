// How MindSpore 2.10 keeps a tensor's views.
#pragma once

#include "ir/tensor.h"

namespace opgen::release {

// Whether a view, or a gradient that is still to be computed, holds the tensor's memory.
inline bool IsShared(const mindspore::tensor::Tensor &tensor) {
  const std::weak_ptr<mindspore::device::DeviceAddress> address = tensor.device_address();
  return address.use_count() > 1;
}

}  // namespace opgen::release
