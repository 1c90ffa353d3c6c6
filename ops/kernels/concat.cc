#include "infer/ops_func_impl/concat.h"

#include "opgen/host_kernel.h"
#include "ops/support/lanes.h"
#include "ops/support/shapes.h"
#include "ops/support/types.h"

namespace mindspore::ops {
namespace {

InferInfoPtrList Tensors(const InferInfoPtrList &inputs) {
  InferInfoPtrList tensors = inputs[0]->GetSequenceElements();
  if (tensors.empty()) {
    MS_LOG(EXCEPTION) << "expected at least one tensor";
  }
  return tensors;
}

void ConcatKernel(const ValuePtrList &args) {
  opgen::Elements output(args.back());
  const int64_t dim = GetValue<int64_t>(args[1]);
  const catalog::Lanes joined(output.shape(), dim);
  int64_t start = 0;
  for (const auto &tensor : GetValue<std::vector<tensor::BaseTensorPtr>>(args[0])) {
    const opgen::Elements input(tensor);
    const catalog::Lanes lanes(input.shape(), dim);
    for (int64_t lane = 0; lane < lanes.count(); ++lane) {
      for (int64_t k = 0; k < lanes.length(); ++k) {
        output.Set(joined.Index(lane, start + k), input[lanes.Index(lane, k)]);
      }
    }
    start += lanes.length();
  }
}

const opgen::KernelRegistration kRegistration("Concat", "aclnnCat", ConcatKernel,
                                              catalog::WideTypes());

}  // namespace

ShapeArray ConcatInferShape(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const InferInfoPtrList tensors = Tensors(inputs);
  const ShapeVector first = tensors[0]->GetShape();
  const size_t axis = catalog::AxisIndex(*inputs[1]->GetScalarValue<int64_t>(), first);
  ShapeVector joined = first;
  for (size_t i = 1; i < tensors.size(); ++i) {
    const ShapeVector shape = tensors[i]->GetShape();
    ShapeVector expected = first;
    expected[axis] = axis < shape.size() ? shape[axis] : 0;
    if (shape != expected) {
      MS_LOG(EXCEPTION) << "cannot join " << first << " and " << shape << " along axis " << axis;
    }
    joined[axis] += shape[axis];
  }
  return {joined};
}

std::vector<TypeId> ConcatInferType(const PrimitivePtr &, const InferInfoPtrList &inputs) {
  const InferInfoPtrList tensors = Tensors(inputs);
  for (size_t i = 1; i < tensors.size(); ++i) {
    catalog::CommonType(tensors, {0, i});
  }
  return {tensors[0]->GetType()};
}

}  // namespace mindspore::ops
