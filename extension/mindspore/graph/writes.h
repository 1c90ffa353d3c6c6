// What others need of writes.cc.
#pragma once

#include <string>

#include "opgen/internal/op.h"
#include "opgen/release/runtime.h"

namespace opgen::internal {

// Has `meet` told of each write of this extension that the compiler first infers, and `judge` see each finished graph
// with one. Gives the name among GraphPasses of the pass that does the latter. It also defines the ops OpgenWritten
// and OpgenForgetValue, unless another extension has.
const std::string &WatchWrites(pybind11::handle meet, pybind11::handle judge);

// What `judge` gets for each Parameter, in a capsule. It does not keep a network's memory alive.
using Weight = std::weak_ptr<mindspore::tensor::Tensor>;

// Throws if the compiler must not go on with this write.
void MeetWrite(const Op &op, size_t position, const mindspore::AbstractBasePtr &written);

}  // namespace opgen::internal
