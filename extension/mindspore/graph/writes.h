// What others need of writes.cc.
#pragma once

#include <string>

#include "opgen/release/runtime.h"

namespace opgen::internal {

// Has `judge` see each graph in which an op of this extension writes, and gives the name among GraphPasses of the
// pass that does so. It also defines the op OpgenWritten, unless another extension has.
const std::string &WatchWrites(pybind11::handle judge);

}  // namespace opgen::internal
