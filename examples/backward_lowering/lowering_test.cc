#include "examples/backward_lowering/lowering.h"

#include "runtime/pynative/op_function/pyboost_grad_functions.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

using example::Call;
using example::Lower;
using example::Restore;
using mindspore::Primitive;
using mindspore::runtime::PyBoostOpExecute;
using Integers = std::vector<int64_t>;

ValuePtr DistinctTensors(size_t count) {
  ValuePtrList tensors;
  while (tensors.size() < count) {
    tensors.push_back(Floats({1}, {tensors.size()}));
  }
  return Tuple(tensors);
}

Call ChainGrad(size_t before, size_t after) {
  return {std::make_shared<Primitive>("ChainGrad"),
          {DistinctTensors(before), Int(1), Floats({1}, {7}), DistinctTensors(after), Ints({2, 3}),
           Float(0.5)}};
}

Integers Attribute(const Call &call, const char *name) {
  return mindspore::GetValue<Integers>(call.primitive->GetAttr(name));
}

// The same objects in the same places; only the tuples around them may be new.
bool SameValue(const ValuePtr &left, const ValuePtr &right) {
  const auto left_tuple = left->cast<mindspore::ValueTuplePtr>();
  const auto right_tuple = right->cast<mindspore::ValueTuplePtr>();
  return left_tuple && right_tuple ? left_tuple->value() == right_tuple->value() : left == right;
}

void CheckRestores(const Call &lowered, const Call &original) {
  const Call restored = Restore(lowered);
  CHECK(restored.primitive->name() == original.primitive->name());
  CHECK(restored.primitive->attrs() == original.primitive->attrs());
  CHECK(restored.inputs.size() == original.inputs.size());
  for (size_t i = 0; i < original.inputs.size(); ++i) {
    CHECK(SameValue(restored.inputs[i], original.inputs[i]));
  }
}

TEST(ARegisteredOpIsLeftAloneAndRunsByName) {
  const Call call = {std::make_shared<Primitive>("Concat"),
                     {Tuple({Floats({1}, {1}), Floats({2}, {2, 3})}), Int(0)}};
  CHECK(PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered("Concat"));
  const std::string device = "Ascend";
  const Call lowered = Lower(call, device);
  CHECK(lowered.primitive == call.primitive && lowered.inputs == call.inputs);
  CHECK(lowered.primitive->attrs().empty());

  const mindspore::AbstractBasePtrList abstracts;
  const std::vector<mindspore::InputType> kinds;
  mindspore::runtime::OpRunnerInfo info{lowered.primitive, device, lowered.inputs,
                                        abstracts,         kinds,  nullptr};
  mindspore::VectorRef outputs;
  PyBoostOpExecute::GetInstance().Execute(&info, &outputs);
  CHECK(outputs.size() == 1);
  CHECK_TENSOR(outputs[0], Floats({3}, {1, 2, 3}));
}

TEST(PrimInitArgumentsMoveAndTuplesFlatten) {
  CHECK(!PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered("ChainGrad"));
  const Call call = ChainGrad(2, 3);
  const Call lowered = Lower(call, "Ascend");
  CHECK(lowered.primitive->GetAttr("axis") == call.inputs[1]);
  CHECK(lowered.primitive->GetAttr("pads") == call.inputs[4]);
  CHECK(Attribute(lowered, example::kDynInputSizes) == Integers({2, -1, 3, -1}));
  CHECK(lowered.inputs.size() == 7 && lowered.inputs[2] == call.inputs[2]);
  CHECK(call.primitive->attrs().empty());
}

TEST(RestoringIsExactForTuplesOfAnyLength) {
  for (const int64_t before : {0, 1, 2, 5}) {
    for (const int64_t after : {0, 1, 3}) {
      const Call call = ChainGrad(before, after);
      const Call lowered = Lower(call, "Ascend");
      CHECK(Attribute(lowered, example::kDynInputSizes) == Integers({before, -1, after, -1}));
      CheckRestores(lowered, call);
    }
  }
}

TEST(ATableOverridesThePositionsOnItsDevice) {
  const example::AttributeTable table = {{"GPU", {{"ChainGrad", {2, 5}}}}};
  const Call call = ChainGrad(1, 0);
  const Call lowered = Lower(call, "GPU", table);
  CHECK(Attribute(lowered, example::kMovedInputs) == Integers({5}));  // Input 2 is a tensor.
  CHECK(Attribute(lowered, example::kDynInputSizes) == Integers({1, -1, -1, 0, 2}));
  CheckRestores(lowered, call);
  CHECK(Attribute(Lower(call, "CPU", table), example::kMovedInputs) == Integers({1, 4}));
}

TEST(AnExistingAttributeIsKept) {
  const Call call = ChainGrad(1, 1);
  call.primitive->AddAttr("axis", Int(9));
  const Call lowered = Lower(call, "Ascend");
  CHECK(Attribute(lowered, example::kMovedInputs) == Integers({4}));
  CheckRestores(lowered, call);
}

TEST(AnOpWithoutAnOpDefIsOnlyFlattened) {
  const auto primitive = std::make_shared<Primitive>("Unknown");
  const Call nested = {primitive, {Tuple({DistinctTensors(2), Int(1)}), Int(2)}};
  CHECK(Attribute(Lower(nested, "CPU"), example::kDynInputSizes) == Integers({2, -1}));
  CheckRestores(Lower(nested, "CPU"), nested);
  CHECK(Lower({primitive, {Int(2)}}, "CPU").primitive->attrs().empty());
}

TEST(InconsistentCallsAreRefused) {
  Call lowered = Lower(ChainGrad(2, 1), "Ascend");
  CHECK_THROWS(Lower(lowered, "Ascend"), "lowered already");
  lowered.inputs.pop_back();
  CHECK_THROWS(Restore(lowered), "has 4 inputs, but dyn_input_sizes is [2, -1, 1, -1]");
}

}  // namespace
}  // namespace opgen::testing
