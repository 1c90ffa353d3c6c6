#include "inner/triple.h"

opgen::TensorSpec inner::TripleInfer(const opgen::TensorSpec &x) { return x; }

void inner::TripleKernel(const opgen::Input &x, const opgen::Output &out) {
  for (int64_t i = 0; i < x.size(); ++i) out.data<float>()[i] = 3 * x.data<float>()[i];
}
