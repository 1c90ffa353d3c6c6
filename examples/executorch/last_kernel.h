#pragma once

#include <string_view>

namespace demo {

// Lets the test see which kernel the runtime picked.
inline std::string_view last_kernel;

}  // namespace demo
