// The runtime alone, without generated code.
#include <cmath>
#include <limits>

#include "opgen/host_kernel.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

using op::PyBoostUtils;

void Dispatch(const std::function<void()> &body) {
  PyBoostUtils::DispatchRun(std::make_shared<mindspore::runtime::PyBoostDeviceTask>(body));
}

TEST(Float16RoundsToNearestEven) {
  const Tensor halves = MakeTensor(
      kFloat16, {9}, {1, -0.1, 2049, 2051, 2047.9, 65519, 65520, 0x1.8p-24, 0x1.ffep-15});
  CHECK(ReadTensor(halves) == std::vector<double>({1, -0.0999755859375, 2048, 2052, 2048, 65504,
                                                   INFINITY, 0x1p-23, 0x1p-14}));
  CHECK(std::isnan(ReadTensor(MakeTensor(kFloat16, {}, {NAN}))[0]));
}

TEST(IntegersSaturateFromFloatsAndWrapInArithmetic) {
  using Limits = std::numeric_limits<int64_t>;
  CHECK(ReadTensor<int64_t>(MakeTensor(kInt64, {4}, {1e30, -1e30, NAN, -2.9})) ==
        std::vector<int64_t>({Limits::max(), Limits::min(), 0, -2}));
  CHECK(Number(Limits::max()) + 1 == Limits::min());
  CHECK(Number(1) - 0.5 == 0.5);
}

TEST(MakeTensorRefusesWhatCannotBe) {
  CHECK_THROWS(Floats({2, 2}, {1}), "needs 4 values, got 1");
  CHECK_THROWS(Floats({int64_t{1} << 40, int64_t{1} << 40}, {}), "cannot have the shape");
  CHECK_THROWS(MakeTensor(mindspore::kTypeUnknown, {}, {1}), "TypeId(0)");
}

TEST(AccessStaysInsideTheStorage) {
  CHECK_TENSOR(View(Matrix(), {3}, {-2}, 5), Floats({3}, {6, 4, 2}));
  CHECK_THROWS(View(Matrix(), {3}, {2}, 2), "does not fit");
  CHECK_THROWS(View(Matrix(), {3}, {-2}, 3), "does not fit");
  CHECK_THROWS(Matrix()->set_device_address(Floats({}, {1})->device_address()), "does not fit");

  const Tensor matrix = Matrix();
  CHECK_THROWS(Elements(matrix).Set(6, 0), "element 6 is outside the shape [2, 3]");
  CHECK_THROWS(Elements(matrix, {3}), "cannot broadcast [2, 3] to [3]");
}

TEST(TasksRunLateAndInOrder) {
  std::string log;
  Dispatch([&] {
    log += 'a';
    Dispatch([&] { log += 'c'; });
    Synchronize();
  });
  Dispatch([&] { log += 'b'; });
  CHECK(log.empty());
  Synchronize();
  CHECK(log == "abc");
}

TEST(TheQueueIsBounded) {
  constexpr int kTasks = 5000;
  int done = 0;
  for (int i = 0; i < kTasks; ++i) {
    Dispatch([&] { ++done; });
  }
  const int done_early = done;
  Synchronize();
  CHECK(done_early > 0 && done == kTasks);
}

TEST(TheFirstErrorSurfacesOnceAndLaterTasksStillRun) {
  bool ran = false;
  Dispatch([] { MS_LOG(EXCEPTION) << "first"; });
  Dispatch([] { MS_LOG(EXCEPTION) << "second"; });
  Dispatch([&] { ran = true; });
  CHECK_THROWS(Synchronize(), "first");
  CHECK(ran);
  Synchronize();
}

TEST(OneNameCannotHaveTwoKernels) {
  const HostKernel reads = [](const ValuePtrList &args) { ToNumber(args[0]); };
  const HostKernel writes = [](const ValuePtrList &args) { Elements(args[0]).Set(0, 0); };
  KernelRegistration("Twice", "aclnnTwice", reads);
  KernelRegistration("Twice", "aclnnTwice", reads);
  CHECK_THROWS(KernelRegistration("Twice", "aclnnTwice", writes), "two different host kernels");
}

}  // namespace
}  // namespace opgen::testing
