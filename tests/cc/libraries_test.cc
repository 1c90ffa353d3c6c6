// Two op libraries that share a third, on all three backends, in one binary. Their kernels report
// on themselves, so this also checks when and how generated code launches one.
#include "kernel/common/pyboost/auto_generate/inplace_probe.h"
#include "kernel/common/pyboost/auto_generate/no_kernel.h"
#include "kernel/common/pyboost/auto_generate/probe.h"
#include "kernel/common/pyboost/auto_generate/probe_many.h"
#include "kernel/common/pyboost/auto_generate/probe_twice.h"
#include "runtime/pynative/op_function/pyboost_grad_functions.h"
#include "tests/cc/check.h"
#include "tests/cc/fixtures/probe_log.h"
#include "tests/cc/values.h"
#include "utils/ms_context.h"

namespace opgen::testing {
namespace {

TEST_ON_EACH_DEVICE(EveryLibraryIsLinked) {
  const Tensor x = Floats({1}, {0});
  CHECK_TENSOR(Run<op::Probe>(device, x), Floats({1}, {1}));
  CHECK_TENSOR(Run<op::ProbeTwice>(device, x), Floats({1}, {2}));
  Run<op::InplaceProbe>(device, x);
  CHECK_TENSOR(x, Floats({1}, {1}));
}

TEST(TheLibrariesShareOneGradientRegistry) {
  for (const char *name : {"Probe", "ProbeTwice", "InplaceProbe"}) {
    CHECK(mindspore::runtime::PyBoostOpExecute::GetInstance().IsPyBoostOpRegistered(name));
  }
}

TEST(AnUnknownDeviceIsNamed) { CHECK_THROWS(Run<op::Probe>("TPU", Matrix()), "TPU"); }

TEST_ON_EACH_DEVICE(AKernelRunsWhenItsOutputIsRead) {
  probe_log.clear();
  const Tensor output = Run<op::Probe>(device, Matrix());
  CHECK(output->shape() == ShapeVector({2, 3}) && probe_log.empty());
  ReadTensor(output);
  CHECK(probe_log.size() == 1);
}

TEST(TheGpuSynchronizesOnRequest) {
  const auto set_synchronize = [](bool on) {
    mindspore::MsContext::GetInstance()->set_param(mindspore::MS_CTX_ENABLE_PYNATIVE_SYNCHRONIZE,
                                                   on);
  };
  probe_log.clear();
  set_synchronize(true);
  Run<op::Probe>("GPU", Matrix());
  set_synchronize(false);
  CHECK(probe_log.size() == 1);
}

TEST_ON_EACH_DEVICE(AFailedKernelLeavesNoData) {
  const Tensor failed = Run<op::Probe>(device, Floats({1}, {-1}));
  const Tensor dependent = Run<op::Probe>(device, failed);
  const Tensor unrelated = Run<op::Probe>(device, Floats({1}, {1}));
  CHECK_THROWS(ReadTensor(unrelated), "negative element");
  CHECK_THROWS(ReadTensor(failed), "has no data");
  CHECK_THROWS(ReadTensor(dependent), "has no data");
  CHECK_TENSOR(unrelated, Floats({1}, {2}));
}

TEST_ON_EACH_DEVICE(AMissingKernelIsNamed) {
  const std::string kernel = device == "Ascend" ? "aclnnNoKernel" : "NoKernel";
  CHECK_THROWS(ReadTensor(Run<op::NoKernel>(device, Matrix())), "registered as " + kernel);
}

TEST_ON_EACH_DEVICE(OnlyTheCpuCastsAroundAKernel) {
  probe_log.clear();
  CHECK_TENSOR(Run<op::Probe>(device, MakeTensor(kInt16, {1}, {4})), MakeTensor(kInt16, {1}, {5}));
  CHECK(probe_log == std::vector{device == "CPU" ? kFloat32 : kInt16});
}

TEST(TheCpuCastsSequencesAndOptionalsAndEachOutputBack) {
  const Tensor byte = MakeTensor(kInt8, {}, {100});
  probe_log.clear();
  const auto [total, count] =
      Run<op::ProbeMany>("CPU", Tuple({byte, byte}), MakeTensor(kFloat16, {}, {1}));
  CHECK_TENSOR(total, MakeTensor(kInt8, {}, {-55}));
  CHECK_TENSOR(count, MakeTensor(kInt64, {}, {3}));
  CHECK(probe_log == std::vector({kInt32, kInt32, kFloat32}));
  CHECK_TENSOR(std::get<0>(Run<op::ProbeMany>("CPU", Tuple({byte}), std::nullopt)), byte);
}

TEST(TheCpuNeverCastsAtALoss) {
  CHECK_THROWS(Run<op::Probe>("CPU", MakeTensor(kFloat64, {}, {1})), "no CPU kernel for float64");
  // The write would go to the copy.
  CHECK_THROWS(Run<op::InplaceProbe>("CPU", MakeTensor(kInt16, {}, {1})), "InplaceProbe");
}

TEST_ON_EACH_DEVICE(AnOpObjectServesOneCall) {
  const auto probe = CREATE_PYBOOST_OP(Probe, device);
  probe->Call(Matrix());
  CHECK_THROWS(probe->Call(Matrix()), "serves one call");
}

}  // namespace
}  // namespace opgen::testing
