// Runs the author's kernel function as a node of a CPU graph.
#include <cstring>

#include "extension/src/graph_arguments.h"
#include "include/pynative/utils/pyboost/kernel_mod_cache.h"
#include "kernel/cpu/cpu_kernel.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;

class GraphKernel final : public ms::kernel::NativeCpuKernelMod {
 public:
  explicit GraphKernel(const Op &op) : op_(op) {}

  // The author's functions decide which dtypes they take, so MindSpore must cast nothing.
  std::vector<ms::kernel::KernelAttr> GetOpSupport() override {
    return {ms::kernel::KernelAttr().AddSkipCheckAttr(true)};
  }

  bool Init(const KernelTensors &, const KernelTensors &outputs) override {
    if (!op_.is_built_in()) outputs_.Promise(outputs);
    return true;
  }

  bool IsNeedUpdateOutputShapeAndSize() override { return DependsOnData(*primitive_); }

  void UpdateOutputShapeAndSize(const KernelTensors &, const KernelTensors &outputs) override {
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i]->SetShapeVector(results_[i].spec.shape);
      outputs[i]->set_size(results_[i].spec.size() * ElementSize(results_[i].spec.dtype));
    }
  }

  using NativeCpuKernelMod::Launch;
  bool Launch(const KernelTensors &inputs, const KernelTensors &, const KernelTensors &outputs) override {
    const Arguments arguments = ReadArguments(op_, *primitive_, inputs);
    results_ = op_.is_built_in() ? Arguments(outputs.size()) : outputs_.Infer(op_, *primitive_, arguments);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (op_.is_built_in()) results_[i].spec = {DTypeFromId(outputs[i]->dtype_id()), outputs[i]->GetShapeVector()};
      results_[i].data = outputs[i]->device_ptr();
    }
    op_.Launch(arguments, results_);

    // The compiler may give an in-place output memory of its own.
    for (size_t i = 0; i < results_.size(); ++i) {
      if (op_.OverwrittenBy(i) < 0) continue;
      const Argument &source = arguments[op_.OverwrittenBy(i)];
      if (source.data != results_[i].data && source.spec.size() > 0) {
        std::memcpy(results_[i].data, source.data, source.spec.size() * ElementSize(source.spec.dtype));
      }
    }
    return true;
  }

 private:
  const Op &op_;
  GraphOutputs outputs_;
  Arguments results_;
};

}  // namespace

bool RegisterGraphKernel(const Op &op) {
  auto &factory = ms::kernel::Factory<ms::kernel::NativeCpuKernelMod>::Instance();
  if (factory.IsRegistered(op.def().name_)) return false;
  factory.Register(op.def().name_, [&op] { return std::make_shared<GraphKernel>(op); });
  return true;
}

void ReplaceCpuKernel(const Op &op) {
  ms::kernel::Factory<ms::kernel::NativeCpuKernelMod>::Instance().UnRegister(op.def().name_);
  RegisterGraphKernel(op);
  ms::kernel::KernelModCache::GetInstance().ClearAllCache();  // Eager mode keeps the kernels that it has launched.
}

}  // namespace opgen::internal
