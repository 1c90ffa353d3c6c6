#pragma once

#include "ir/value.h"
#include "opgen/host_kernel.h"
#include "opgen/internal/op_table.h"

namespace opgen::internal {

// How a launch lists its arguments. docs/pyboost/runtime.md has the differences.
enum class Convention { kAclnn, kKernelMod };

// `with_storage` needs the memory of each tensor, which exists only once the op's task runs.
Argument ReadArgument(const mindspore::ValuePtr &value, bool with_storage);
Scalar ReadScalar(const mindspore::ValuePtr &value);

// Makes the table's kernel that of its class.
void RegisterTableKernel(const OpTable &table);

// Runs the table's kernel on what a HostKernel would be given.
void LaunchTableKernel(const OpTable &table, Convention convention,
                       const mindspore::ValuePtrList &args);

// Runs a HostKernel under the core's rule about aliases, which the class's OpDef gives the facts
// for.
void LaunchHostKernel(HostKernel kernel, const std::string &class_name,
                      mindspore::ValuePtrList args);

}  // namespace opgen::internal
