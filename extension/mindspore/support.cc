// All of the adapter that serves any device, as one unit: MindSpore's headers are most of the cost of compiling it.
#include "opgen/release/constants.h"

#include "extension/mindspore/definition/op.cc"
#include "extension/mindspore/eager/binding.cc"
#include "extension/mindspore/eager/run.cc"
#include "extension/mindspore/graph/infer.cc"
#include "extension/mindspore/graph/kernel.cc"
#include "extension/mindspore/graph/passes.cc"
#include "extension/mindspore/graph/writes.cc"
#include "extension/mindspore/thread_pool.cc"
