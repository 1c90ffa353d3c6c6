#pragma once

#include "opgen/release/runtime.h"

namespace opgen::internal {

// The threads of MindSpore's CPU kernels. It starts them if need be.
mindspore::ThreadPool *KernelPool();

}  // namespace opgen::internal
