// What others need of writes.cc.
#pragma once

#include <string>

namespace opgen::internal {

// User data of a constant tensor that is written to: the compiler may have folded reads of it.
inline constexpr char kMayBeFolded[] = "opgen_may_be_folded";

// Among GraphPasses.
struct PassNames {
  std::string frontend, backend;
};
const PassNames &WritePassNames();

// Defines the op OpgenWritten, unless another extension has.
void RegisterWriteMark();

}  // namespace opgen::internal
