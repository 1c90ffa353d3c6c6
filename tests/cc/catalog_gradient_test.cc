// The catalog's entries in the gradient registry.
#include "kernel/common/pyboost/auto_generate/transpose.h"
#include "runtime/pynative/op_function/pyboost_grad_functions.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

using mindspore::runtime::PyBoostOpExecute;

struct Result {
  mindspore::VectorRef outputs;
  mindspore::ValueSimpleInfoPtr info;
};

Result Execute(const std::string &device, const std::string &name, const ValuePtrList &inputs) {
  const auto primitive = std::make_shared<mindspore::Primitive>(name);
  const mindspore::AbstractBasePtrList abstracts;
  const std::vector<mindspore::InputType> kinds;
  mindspore::runtime::OpRunnerInfo call{primitive, device, inputs, abstracts, kinds, nullptr};
  mindspore::VectorRef outputs;
  PyBoostOpExecute::GetInstance().Execute(&call, &outputs);
  return {outputs, call.output_value_simple_info};
}

TEST(TheRegistryKnowsOpsByClassName) {
  CHECK(PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered("SumExt"));
  CHECK(!PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered("sum_ext"));
}

TEST_ON_EACH_DEVICE(ExecuteConvertsItsInputs) {
  const Tensor strided = Run<op::Transpose>(device, Matrix(), Ints({1, 0}));
  const Result sum = Execute(device, "SumExt", {strided, Ints({1}), Bool(false), kNone});
  CHECK_TENSOR(sum.outputs.at(0), Floats({3}, {5, 7, 9}));
  CHECK(sum.info->shape_vector_ == ShapeArray{{3}} && !sum.info->is_tuple_output_);
  CHECK_TENSOR(Execute(device, "Concat", {Tuple({strided}), Int(0)}).outputs.at(0), strided);
  CHECK_THROWS(Execute(device, "Relu", {Int(1)}), "expected a tensor, got 1");
}

TEST_ON_EACH_DEVICE(ExecuteGivesEveryOutput) {
  const Result max = Execute(device, "MaxDim", {Matrix(), Int(1), Bool(false)});
  CHECK(max.outputs.size() == 2 && max.info->is_tuple_output_);
  CHECK_TENSOR(max.outputs[1], MakeTensor(kInt64, {2}, {2, 2}));

  const Result split = Execute(device, "Split", {Matrix(), Int(1), Int(0)});
  CHECK(split.outputs.size() == 2 && split.info->is_tuple_output_);
  CHECK_TENSOR(split.outputs[1], Floats({1, 3}, {4, 5, 6}));
}

TEST_ON_EACH_DEVICE(ExecuteReachesCustomizeFunctions) {
  CHECK_TENSOR(Execute(device, "Dense", {Matrix(), Matrix(), kNone}).outputs.at(0),
               Floats({2, 2}, {14, 32, 32, 77}));
}

TEST_ON_EACH_DEVICE(ExecuteRefusesAnUnknownOp) {
  CHECK_THROWS(Execute(device, "Unknown", {}),
               "Unknown has no PyBoost implementation on " + device);
}

}  // namespace
}  // namespace opgen::testing
