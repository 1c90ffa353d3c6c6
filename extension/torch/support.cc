// The core and all of the adapter that serves any device, as one unit: the standard headers are read only once.
#include "extension/torch/library.cc"
#include "extension/torch/serve.cc"
#include "extension/torch/tensors.cc"
#include "extension/torch/trace.cc"
#include "kernel/aliases.cc"
#include "kernel/call.cc"
#include "kernel/guards.cc"
#include "kernel/strides.cc"
