#include "portable/same_too.h"

opgen::TensorSpec portable::SameTooInfer(const opgen::TensorSpec &input) { return input; }

void portable::SameTooKernel(const opgen::Input &input, const opgen::Output &output) {
  for (int64_t i = 0; i < input.size(); ++i) output.data<float>()[i] = input.data<float>()[i];
}
