// The extension's library is a plugin of passes for MindSpore's compiler, and a library can be only one.
#pragma once

#include <map>
#include <string>

#include "opgen/release/runtime.h"

namespace opgen::internal {

using PassFactory = mindspore::opt::PassPtr (*)(const std::string &name);

// By name. Add to it from a static initialiser, as MindSpore asks for the names only once.
inline std::map<std::string, PassFactory> &GraphPasses() {
  static std::map<std::string, PassFactory> passes;
  return passes;
}

}  // namespace opgen::internal
