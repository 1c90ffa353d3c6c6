// Before 2.10, a view may hold the memory of its base, and nothing else of it.
#pragma once

#include "ir/tensor.h"

namespace opgen::release {

inline bool IsShared(const mindspore::tensor::Tensor &tensor) {
  const std::weak_ptr<mindspore::device::DeviceAddress> address = tensor.device_address();
  return address.use_count() > 1 || (!address.expired() && address.lock()->device_pointer().use_count() > 1);
}

}  // namespace opgen::release
