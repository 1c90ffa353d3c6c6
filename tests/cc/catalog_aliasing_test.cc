// The catalog's ops that share storage with their input.
#include "kernel/common/pyboost/auto_generate/contiguous.h"
#include "kernel/common/pyboost/auto_generate/inplace_add.h"
#include "kernel/common/pyboost/auto_generate/mul.h"
#include "kernel/common/pyboost/auto_generate/narrow.h"
#include "kernel/common/pyboost/auto_generate/reshape.h"
#include "kernel/common/pyboost/auto_generate/split.h"
#include "kernel/common/pyboost/auto_generate/transpose.h"
#include "ops/op_def.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

void AddInPlace(const std::string &device, const Tensor &tensor, double amount) {
  Run<op::InplaceAdd>(device, tensor, Floats({}, {amount}), Int(1));
}

TEST_ON_EACH_DEVICE(InplaceAdd) {
  const Tensor x = Matrix();
  const Tensor result = Run<op::InplaceAdd>(device, x, Floats({3}, {1, 2, 3}), Int(10));
  CHECK(result->device_address() == x->device_address());
  CHECK_TENSOR(x, Floats({2, 3}, {11, 22, 33, 14, 25, 36}));
  CHECK_TENSOR(result, x);
  CHECK_THROWS(Run<op::InplaceAdd>(device, Floats({3}, {1, 2, 3}), x, Int(1)),
               "cannot broadcast [2, 3] to [3]");
}

TEST_ON_EACH_DEVICE(InplaceAddOfAnOverlappingView) {
  const Tensor x = MakeTensor(kInt8, {2, 2}, {1, 2, 3, 4});
  Run<op::InplaceAdd>(device, x, Run<op::Transpose>(device, x, Ints({1, 0})), Int(1));
  CHECK_TENSOR(x, MakeTensor(kInt8, {2, 2}, {2, 5, 5, 8}));
}

TEST_ON_EACH_DEVICE(AWriteIsNotSeenByEarlierOps) {
  const Tensor x = Floats({1}, {3});
  const Tensor square = Run<op::Mul>(device, x, x);
  AddInPlace(device, x, 1);
  CHECK_TENSOR(square, Floats({1}, {9}));
}

TEST_ON_EACH_DEVICE(Transpose) {
  const Tensor x = Matrix();
  const Tensor view = Run<op::Transpose>(device, x, Ints({-1, 0}));
  CHECK(!view->is_contiguous());
  CHECK_TENSOR(view, Floats({3, 2}, {1, 4, 2, 5, 3, 6}));
  AddInPlace(device, x, 10);
  CHECK_TENSOR(view, Floats({3, 2}, {11, 14, 12, 15, 13, 16}));
  CHECK_THROWS(Run<op::Transpose>(device, x, Ints({0})), "does not name every axis");
}

TEST_ON_EACH_DEVICE(Narrow) {
  const Tensor x = Matrix();
  const Tensor columns = Run<op::Narrow>(device, x, Int(1), Int(-2), Int(2));
  const Tensor corner = Run<op::Narrow>(device, columns, Int(0), Int(1), Int(1));
  CHECK_TENSOR(columns, Floats({2, 2}, {2, 3, 5, 6}));
  CHECK_TENSOR(Run<op::InplaceAdd>(device, corner, corner, Int(1)), Floats({1, 2}, {10, 12}));
  CHECK_TENSOR(x, Floats({2, 3}, {1, 2, 3, 4, 10, 12}));
  CHECK_TENSOR(Run<op::Narrow>(device, x, Int(0), Int(2), Int(0)), Floats({0, 3}, {}));
  CHECK_THROWS(Run<op::Narrow>(device, x, Int(0), Int(1), Int(2)), "cannot take 2 indices from 1");
}

TEST_ON_EACH_DEVICE(Split) {
  const Tensor x = Matrix();
  const std::vector<Tensor> pieces = Run<op::Split>(device, x, Int(2), Int(1));
  CHECK(pieces.size() == 2);
  CHECK_TENSOR(pieces[0], Floats({2, 2}, {1, 2, 4, 5}));
  AddInPlace(device, pieces[1], 10);
  CHECK_TENSOR(x, Floats({2, 3}, {1, 2, 13, 4, 5, 16}));
  CHECK_THROWS(Run<op::Split>(device, x, Int(0), Int(0)), "must be positive");
}

TEST_ON_EACH_DEVICE(Reshape) {
  const Tensor pending = Run<op::Mul>(device, Matrix(), Floats({}, {2}));
  const Tensor view = Run<op::Reshape>(device, pending, Ints({3, -1}));
  AddInPlace(device, view, 1);
  CHECK_TENSOR(view, Floats({3, 2}, {3, 5, 7, 9, 11, 13}));
  CHECK_TENSOR(pending, Floats({2, 3}, {3, 5, 7, 9, 11, 13}));
  CHECK_THROWS(Run<op::Reshape>(device, view, Ints({4, -1})), "cannot reshape [3, 2] to [4, -1]");
  CHECK_THROWS(Run<op::Reshape>(device, view, Ints({-1, -1})), "cannot have the shape");
  CHECK_THROWS(Run<op::Reshape>(device, Run<op::Transpose>(device, view, Ints({1, 0})), Ints({6})),
               "not contiguous");
}

TEST_ON_EACH_DEVICE(Contiguous) {
  const Tensor x = Matrix();
  CHECK(Run<op::Contiguous>(device, x) == x);
  const Tensor copy = Run<op::Contiguous>(device, Run<op::Transpose>(device, x, Ints({1, 0})));
  AddInPlace(device, x, 10);
  CHECK(copy->is_contiguous());
  CHECK_TENSOR(copy, Floats({3, 2}, {1, 4, 2, 5, 3, 6}));
}

// Calling a view op infers nothing, so its infer functions are reached through its OpDef.
void CheckInfers(const std::string &name, const ValuePtrList &args, const ShapeArray &shapes) {
  const auto primitive = std::make_shared<mindspore::Primitive>(name);
  const auto inputs = mindspore::ops::InferInfo(Tuple(args)).GetSequenceElements();
  const mindspore::ops::OpDef *op_def = mindspore::ops::GetOpDef(name);
  CHECK(op_def != nullptr && op_def->is_view_);
  CHECK(op_def->func_impl_.InferShape(primitive, inputs) == shapes);
  CHECK(op_def->func_impl_.InferType(primitive, inputs) == std::vector(shapes.size(), kFloat32));
}

TEST(ViewOpsInfer) {
  CheckInfers("Transpose", {Matrix(), Ints({1, 0})}, {{3, 2}});
  CheckInfers("Narrow", {Matrix(), Int(1), Int(0), Int(1)}, {{2, 1}});
  CheckInfers("Split", {Matrix(), Int(2), Int(1)}, {{2, 2}, {2, 1}});
  CheckInfers("Reshape", {Matrix(), Ints({-1})}, {{6}});
}

}  // namespace
}  // namespace opgen::testing
