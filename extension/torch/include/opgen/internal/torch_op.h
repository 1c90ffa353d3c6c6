// What an op's generated file needs of the adapter for PyTorch.
#pragma once

#include "opgen/internal/op_table.h"

namespace opgen::pytorch {

// Takes the arguments off PyTorch's stack, and leaves there the outputs that overwrite none.
void Serve(const internal::OpTable &table, uint64_t *stack);

// PyTorch passes a kernel no context, so each op has a function of its own.
using BoxedKernel = void (*)(uint64_t *stack, uint64_t argument_count, uint64_t output_count);
template <const internal::OpTable &kTable>
void Boxed(uint64_t *stack, uint64_t, uint64_t) {
  Serve(kTable, stack);
}

struct Registration {
  Registration(const internal::OpTable &table, BoxedKernel kernel);
};

}  // namespace opgen::pytorch
