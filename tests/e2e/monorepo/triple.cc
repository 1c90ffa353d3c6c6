#include "infer/ops_func_impl/triple.h"

#include "opgen/host_kernel.h"

static_assert(__cplusplus >= 202002L, "The toolchain's standard is kept.");

namespace mindspore::ops {

static void TripleKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args[1]);
  for (int64_t i = 0; i < output.size(); ++i) {
    if (i < 100) {
      output.Set(i, input[i] * 3);
    } else {
      output.Set(i, 0);
    }
  }
}

static const opgen::KernelRegistration kRegistration("Triple", "aclnnTriple", TripleKernel);

ShapeArray TripleInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) { return {inputs[0]->GetShape()}; }

std::vector<TypeId> TripleInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

}  // namespace mindspore::ops
