// What a package's Ascend library exports, so that the stand-ins for CANN can run its host kernels.
#pragma once

#include "opgen/internal/op_table.h"

namespace opgen::internal {

struct AscendExports {
  const OpTable *(*find_op)(const char *name);  // By its name in YAML.
  int64_t (*type_id)(DType dtype);              // The inverse of DTypeFromId.
};

extern "C" __attribute__((visibility("default"))) const AscendExports kOpgenAscendExports;

}  // namespace opgen::internal
