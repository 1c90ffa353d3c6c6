// Reading a call by a signature that it may not have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_ascend/src/values.h"
#include "opgen/internal/aclnn_entry.h"

namespace opgen::host_ascend {

using Signature = std::vector<Parameter>;

// A call of some kernel's GetWorkspaceSize.
struct Call {
  Values values;
  uint64_t *workspace_size = nullptr;
  void **executor = nullptr;
  std::string mismatch;  // Empty if the call has the signature.
};

// It follows no pointer before it has checked it.
Call Read(const Frame &frame, const Signature &signature);

// Such as "(aclTensor, float, aclTensor)".
std::string Describe(const Signature &signature);

}  // namespace opgen::host_ascend
