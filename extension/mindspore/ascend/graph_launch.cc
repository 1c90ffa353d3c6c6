// Launches an op's aclnn kernel as a node of an Ascend graph.
#include "extension/mindspore/ascend/executor.h"
#include "extension/mindspore/graph/arguments.h"
#include "opgen/internal/aclnn.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;

std::string KernelOf(const OpTable &table) {
  return table.aclnn.kernel != nullptr ? table.aclnn.kernel : std::string("aclnn") + table.class_name;
}

class AclnnGraphKernel final : public ms::kernel::AclnnKernelMod {
 public:
  explicit AclnnGraphKernel(const Op &op)
      : AclnnKernelMod(KernelOf(op.table())), op_(op), cache_(op_type_, capacity_) {}

  bool Init(const KernelTensors &inputs, const KernelTensors &outputs) override {
    promised_ = Promised(*primitive_, outputs);
    return AclnnKernelMod::Init(inputs, outputs);
  }

  // MindSpore calls it whenever a shape or a value has changed.
  void GetWorkSpaceInfo(const KernelTensors &inputs, const KernelTensors &outputs) override {
    const Arguments results = Raising(op_.table(), [&] {
      arguments_ = ReadArguments(op_.table(), *primitive_, inputs);
      Arguments inferred = Infer(op_.table(), arguments_);
      CheckPromise(op_.table(), promised_, inferred);
      return inferred;
    });
    bounded_.clear();
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i].bounds.empty()) bounded_.push_back(i);
    }
    planned_ = cache_.For(OperandsFrom(inputs, outputs));
    const size_t size = planned_->workspace_size();
    SetWorkspaceSizeList(size == 0 ? std::vector<size_t>() : std::vector<size_t>{size});
  }

  bool Launch(const KernelTensors &inputs, const KernelTensors &workspace, const KernelTensors &outputs,
              void *stream) override {
    const Operands<KernelTensor *> operands = OperandsFrom(inputs, outputs);
    if (!planned_->is_repeatable()) planned_ = cache_.For(operands);
    planned_->Run(AddressesOf(operands), workspace.empty() ? nullptr : workspace[0]->device_ptr(), stream);
    return bounded_.empty() || acl::AscendStreamMng::GetInstance().SyncStream(stream);
  }

  bool IsNeedUpdateOutputShapeAndSize() override { return DependsOnData(*primitive_); }

  void UpdateOutputShapeAndSize(const KernelTensors &, const KernelTensors &outputs) override {
    for (const size_t i : bounded_) {
      SetShape(outputs[i], Argument::Tensor(DTypeFromId(outputs[i]->dtype_id()), planned_->ShapeOf(op_.table(), i)));
    }
  }

 private:
  Operands<KernelTensor *> OperandsFrom(const KernelTensors &inputs, const KernelTensors &outputs) const {
    KernelTensors tensors;
    std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(tensors),
                 [](const KernelTensor *input) { return input->type_id() == ms::kObjectTypeTensorType; });
    return OperandsOf(op_.table(), arguments_, tensors, outputs);
  }

  const Op &op_;
  ExecutorCache cache_;
  std::shared_ptr<Executor> planned_;
  Arguments arguments_;
  Forecast promised_;
  std::vector<size_t> bounded_;  // The outputs whose size depends on the data.
};

// False if the op needs none of ours, or can have none.
bool RegisterAclnnGraphKernel(const Op &op) {
  // A view or a customize function may stand for a kernel of any signature. If its author wrote a kernel function
  // that nothing else needs, that is there for graphs, and says that the signature is the op's.
  const bool has_kernel_for_graphs = op.has_kernel() && !op.table().runs_kernel_on_cpu;
  if (op.table().aclnn.kernel == nullptr && !has_kernel_for_graphs) return false;
  auto &factory = ms::kernel::Factory<ms::kernel::AclnnKernelMod>::Instance();
  if (factory.IsRegistered(op.table().class_name)) return false;
  factory.Register(op.table().class_name, [&op] { return std::make_shared<AclnnGraphKernel>(op); });
  return true;
}

}  // namespace
}  // namespace opgen::internal
