#include "infer/ops_func_impl/stretch.h"

#include "opgen/host_kernel.h"
#include "tests/released/pyboost/offset.h"

#if !defined(HOOK_OPTION) || !defined(LIBRARY_OPTION) || !defined(LOCAL_DEFINE)
#error A hook gets its own options and those of the library.
#endif

namespace mindspore::ops {

ShapeArray StretchInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) { return {inputs[0]->GetShape()}; }

std::vector<TypeId> StretchInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetType()};
}

static void StretchKernel(const ValuePtrList &args) {
  opgen::Elements output(args[2]);
  const opgen::Elements input(args[0], output.shape());
  for (int64_t i = 0; i < output.size(); ++i) output.Set(i, input[i] * opgen::ToNumber(args[1]) + Offset());
}

static const opgen::KernelRegistration kRegistration("Stretch", "aclnnStretchV2", StretchKernel, {kNumberTypeFloat32});

}  // namespace mindspore::ops
