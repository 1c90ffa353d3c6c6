// Tensors of one call that share elements.
#pragma once

#include <vector>

#include "opgen/internal/op_table.h"

namespace opgen::internal {

// The tensors that the op reads and that share an element with one that it writes. The kernel must get copies of them.
// Throws if two written elements are one, as no order of the writes is then the right one.
//
// It needs each tensor's `storage` or `owner`, and reads no element, so it serves a device's tensors too.
std::vector<const Argument *> InputsToCopy(Rows<ArgumentRow> rows, const Arguments &arguments);

// Exact, also for views that interleave.
bool ShareAnElement(const Argument &left, const Argument &right);
bool RepeatsAnElement(const Argument &tensor);

}  // namespace opgen::internal
