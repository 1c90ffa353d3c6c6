#pragma once

#include "opgen/number.h"

inline opgen::Number Offset() { return 1; }
