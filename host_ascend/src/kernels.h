// The kernels that the stand-in knows.
#pragma once

#include <functional>

#include "host_ascend/src/signature.h"

namespace opgen::host_ascend {

using HostFunction = std::function<void(const Values &values)>;

struct Kernel {
  Signature signature;
  bool is_built_in;
  bool is_composite;  // See PackageKernel.
  // Gives what computes a call with these shapes and values, or an empty function if nothing does.
  std::function<HostFunction(const Values &values)> prepare;
};

void Register(const char *name, Kernel kernel);

}  // namespace opgen::host_ascend
