#include "infer/ops_func_impl/cast.h"

#include "opgen/host_kernel.h"

namespace mindspore::ops {
namespace {

void CastKernel(const ValuePtrList &args) {
  const opgen::Elements input(args[0]);
  opgen::Elements output(args.back());
  for (int64_t i = 0; i < output.size(); ++i) {
    output.Set(i, input[i]);
  }
}

const opgen::KernelRegistration kRegistration("Cast", "aclnnCast", CastKernel);

}  // namespace

ShapeArray CastInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {inputs[0]->GetShape()};
}

std::vector<TypeId> CastInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  return {static_cast<TypeId>(*inputs[1]->GetScalarValue<int64_t>())};
}

}  // namespace mindspore::ops
