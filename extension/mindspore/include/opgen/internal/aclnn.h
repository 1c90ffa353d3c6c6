// The Ascend body of every op whose table names an aclnn kernel. Only a package's Ascend library has this code.
#pragma once

#include "opgen/internal/op.h"

namespace mindspore::kernel::pyboost {
class OpRunner;
}

namespace opgen::internal {

// For the code that both libraries have.
struct AclnnSupport {
  // Infers the outputs, and queues the launch on the current stream.
  Tensors (*run)(const OpTable &table, const mindspore::ValuePtrList &values);
  // Lets Ascend graphs launch the op's kernel, if it has one, unless the author has registered a kernel module for it.
  void (*register_graph_kernel)(const Op &op);
};

// Null in the library for machines without CANN.
__attribute__((visibility("hidden"))) inline const AclnnSupport *aclnn_support = nullptr;

// Queues the launch for a PyBoost class that has inferred its outputs. Those in place become their arguments.
void LaunchAclnn(const OpTable &table, mindspore::kernel::pyboost::OpRunner &runner,
                 const mindspore::ValuePtrList &values);

}  // namespace opgen::internal
