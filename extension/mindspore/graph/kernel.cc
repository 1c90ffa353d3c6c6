// Runs the author's kernel function as a node of a CPU graph.
#include "extension/mindspore/graph/arguments.h"
#include "kernel/strides.h"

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
    if (!op_.is_built_in()) promised_ = Raising(op_.table(), [&] { return Promised(*primitive_, outputs); });
    return true;
  }

  bool IsNeedUpdateOutputShapeAndSize() override { return DependsOnData(*primitive_); }

  void UpdateOutputShapeAndSize(const KernelTensors &, const KernelTensors &outputs) override {
    for (size_t i = 0; i < outputs.size(); ++i) SetShape(outputs[i], results_[i]);
  }

  using NativeCpuKernelMod::Launch;
  bool Launch(const KernelTensors &inputs, const KernelTensors &, const KernelTensors &outputs) override {
    Raising(op_.table(), [&] { Run(op_.table(), inputs, outputs); });
    return true;
  }

 private:
  void Run(const OpTable &table, const KernelTensors &inputs, const KernelTensors &outputs) {
    const Arguments arguments = ReadArguments(table, *primitive_, inputs);
    if (op_.is_built_in()) {
      results_ = Promised(*primitive_, outputs).outputs;
    } else {
      results_ = Infer(table, arguments);
      CheckPromise(table, promised_, results_);
    }
    for (size_t i = 0; i < outputs.size(); ++i) results_[i].storage = outputs[i]->device_ptr();
    internal::Launch(table, arguments, results_);

    // The compiler may give an in-place output memory of its own.
    for (size_t i = 0; i < results_.size(); ++i) {
      const int source = table.overwritten_by(i);
      if (source >= 0 && arguments[source].storage != results_[i].storage) {
        CopyElements(arguments[source], TensorArgument(*outputs[i]));
      }
    }
  }

  const Op &op_;
  Forecast promised_;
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
