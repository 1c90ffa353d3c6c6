#pragma once

#include "ir/value.h"
#include "opgen/internal/op_table.h"

namespace opgen::internal {

// How a launch lists its arguments. docs/runtime.md has the differences.
enum class Convention { kAclnn, kKernelMod };

// Makes the table's kernel that of its class.
void RegisterTableKernel(const OpTable &table);

// Runs the table's kernel on what a HostKernel would be given.
void LaunchTableKernel(const OpTable &table, Convention convention,
                       const mindspore::ValuePtrList &args);

}  // namespace opgen::internal
