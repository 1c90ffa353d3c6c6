// Uses the runtime's types in the ways that generated code does not.
#include <cstdio>
#include <functional>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "kernel/common/pyboost/auto_generate/relu.h"
#include "kernel/common/pyboost/op_register.h"
#include "ops/op_def.h"
#include "runtime/pipeline/task/device_task.h"

#define EXPECT(...) failures += (__VA_ARGS__) ? 0 : std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__) > 0

using namespace mindspore::ops;
using namespace mindspore::kernel::pyboost;

static_assert(std::is_aggregate_v<OpInputArg> && std::is_aggregate_v<OpOutputArg> && std::is_aggregate_v<OpDef>);

int main() {
  int failures = 0;

  OpInputArg axis{};
  axis.arg_name_ = "axis";
  axis.cast_dtype_ = {DT_INT, DT_LIST_INT};
  const std::vector<OpInputArg> args = {GetOpDef("Relu")->args_[0], axis};
  const std::unordered_map<std::string, size_t> indexes = {{"input", 0}, {"axis", 1}};
  OpFuncImpl infer;
  static OpDef by_hand{"ByHand", args, {{"output", DT_TENSOR, -1}}, {}, indexes, infer, false, false};
  AddOpDef(by_hand.name_, &by_hand);

  const OpDef copy = *GetOpDef("ByHand");
  const std::vector<OpInputArg> &copied_args = copy.args_;
  EXPECT(copied_args.at(0).arg_name_ == "input");
  EXPECT(copied_args.at(1).cast_dtype_ == std::vector<OP_DTYPE>{DT_INT, DT_LIST_INT});
  EXPECT(copy.indexes_ == indexes);

  auto &factory = OpFactory<Relu>::Get();
  const OpFactory<Relu>::OpCreator on_cpu = [&factory] { return factory.Create("CPU", 0); };
  factory.Register("GPU", OpFactory<Relu>::OpCreator(on_cpu));
  EXPECT(factory.Create("GPU", 0)->primitive()->name() == "Relu");

  int runs = 0;
  const std::function<void()> count = [&runs] { ++runs; };
  mindspore::runtime::PyBoostDeviceTask task(count);
  auto same_task = task;
  task.Run();
  same_task.Run();
  EXPECT(runs == 2);
  return failures;
}
