// All the support code that needs MindSpore's headers, as one unit: they are most of the cost of compiling it.
#include "mindapi/base/macros.h"

// MindSpore's libraries define its thousands of constants. Otherwise this unit would initialise each one again.
#undef GVAR_DEF
#define GVAR_DEF(type, name, value) MS_CORE_API extern const type name;

#include "extension/src/binding.cc"
#include "extension/src/dtypes.cc"
#include "extension/src/eager.cc"
#include "extension/src/graph_infer.cc"
#include "extension/src/graph_kernel.cc"
#include "extension/src/graph_passes.cc"
#include "extension/src/graph_writes.cc"
#include "extension/src/op.cc"
#include "extension/src/thread_pool.cc"
