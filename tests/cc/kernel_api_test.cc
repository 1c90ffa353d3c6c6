// What opgen/kernel.h promises a kernel, where no op of the catalog shows it.
#include "kernel/common/pyboost/auto_generate/exchange.h"
#include "kernel/common/pyboost/auto_generate/positives.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

TEST_ON_EACH_DEVICE(AShapeThatDependsOnTheDataIsKnownWhenTheCallReturns) {
  const auto positives = CREATE_PYBOOST_OP(Positives, device);
  const Tensor output = positives->Call(Floats({2, 2}, {-1, 2, 0, 4}));
  CHECK(output->shape() == ShapeVector{2});
  CHECK(positives->output_value_simple_info()->shape_vector_ == ShapeArray{{2}});
  CHECK_TENSOR(output, Floats({2}, {2, 4}));
  CHECK_TENSOR(Run<op::Positives>(device, Floats({1}, {-1})), Floats({0}, {}));
  CHECK_TENSOR(Run<op::Positives>(device, Floats({0}, {})), Floats({0}, {}));
}

TEST_ON_EACH_DEVICE(AKernelSeesAViewInRowMajorOrder) {
  CHECK_TENSOR(Run<op::Positives>(device, View(Matrix(), {2, 2}, {-2, 3}, 2)),
               Floats({4}, {3, 6, 1, 4}));
  CHECK_TENSOR(Run<op::Positives>(device, View(Matrix(), {2}, {1}, 4)), Floats({2}, {5, 6}));
}

TEST_ON_EACH_DEVICE(AKernelTakesTheDtypesThatItDispatchesOn) {
  CHECK_TENSOR(Run<op::Positives>(device, MakeTensor(kBFloat16, {2}, {-1, 259})),
               MakeTensor(kBFloat16, {1}, {260}));
  CHECK_THROWS(Run<op::Positives>(device, MakeTensor(kInt8, {}, {1})),
               "Positives: the dtype must be float32 or bfloat16, but got int8");
}

TEST_ON_EACH_DEVICE(AWriteToAViewReachesItsBase) {
  const Tensor base = Matrix();
  const Tensor column = View(base, {2}, {3}, 1);
  const auto [after, before] = Run<op::Exchange>(device, column, Tuple({Float(7), Float(8)}));
  CHECK_TENSOR(base, Floats({2, 3}, {1, 7, 3, 4, 8, 6}));
  CHECK_TENSOR(after, Floats({2}, {7, 8}));
  CHECK_TENSOR(before, Floats({2}, {2, 5}));
}

TEST_ON_EACH_DEVICE(AnAbsentSequenceIsAbsent) {
  const Tensor x = Floats({1}, {3});
  Run<op::Exchange>(device, x, std::nullopt);
  CHECK_TENSOR(x, Floats({1}, {0}));
}

TEST_ON_EACH_DEVICE(AKernelsErrorNamesTheOpWhenAResultIsRead) {
  const Tensor before = std::get<1>(Run<op::Exchange>(device, Matrix(), Tuple({Float(7)})));
  CHECK_THROWS(Synchronize(), "Exchange: too few values");
  CHECK_THROWS(ReadTensor(before), "has no data");
  CHECK_THROWS(Run<op::Exchange>(device, Matrix(), Tuple({Str("7")})), "Exchange: expected a");
}

}  // namespace
}  // namespace opgen::testing
