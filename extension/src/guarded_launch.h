// How kernels run while the checker is at work.
#pragma once

#include "opgen/internal/op_table.h"

namespace opgen::internal {

// Runs the kernel twice, on copies of its tensors that lie between guard zones, and throws if it writes where it
// must not or leaves an output unwritten. With `must_repeat` it also throws if the two results differ.
void LaunchGuarded(const OpTable &table, const Arguments &arguments, const Arguments &outputs, bool must_repeat);

}  // namespace opgen::internal
