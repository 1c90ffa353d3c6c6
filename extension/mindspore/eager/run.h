// Ops called one at a time from Python.
#pragma once

#include "opgen/internal/op.h"

namespace opgen::internal {

// Infers at once, so that its errors reach the caller, and queues the computation. Call it without the GIL.
Tensors RunEagerly(const Op &op, const mindspore::ValuePtrList &values);

// Whether an element of a tensor in `written` occurs a second time, there or in `read`.
bool WritesOverlap(const Tensors &written, const Tensors &read);

}  // namespace opgen::internal
