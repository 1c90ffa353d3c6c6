// The trace of launches. docs/pyboost/ascend.md gives its format.
#pragma once

#include "host_ascend/src/values.h"

namespace opgen::host_ascend {

// Appends a line to the file that $OPGEN_HOST_ASCEND_TRACE names, if it names one.
void Trace(const char *kernel, const Values &values);

}  // namespace opgen::host_ascend
