#pragma once

#include <cstdint>
#include <vector>

using ShapeVector = std::vector<int64_t>;
using ShapeArray = std::vector<ShapeVector>;
