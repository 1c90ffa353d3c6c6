// Ops called one at a time from Python.
#pragma once

#include "opgen/internal/op.h"

namespace opgen::internal {

// Infers at once, so that its errors reach the caller, and queues the computation. Call it without the GIL.
Tensors RunEagerly(const Op &op, const mindspore::ValuePtrList &values);

// The index of a tensor in `written` that shares an element with one in `read`, or -1.
int FindShared(const Tensors &written, const Tensors &read);

}  // namespace opgen::internal
