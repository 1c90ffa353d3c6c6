// Launches an op's aclnn kernel as a node of an Ascend graph.
#include <algorithm>
#include <list>

#include "extension/mindspore/ascend/cann.h"
#include "extension/mindspore/graph/arguments.h"
#include "kernel/aliases.h"
#include "kernel/strides.h"
#include "opgen/internal/aclnn.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;

// What one launch needs of the device beyond what the graph has planned. Stream order keeps its memory safe once it is
// freed.
class Extras {
 public:
  Extras(uint32_t stream_id, void *stream) : stream_id_(stream_id), stream_(stream) {}

  void *Allocate(size_t size) {
    const auto *context = ms::runtime::OpRunner::GetDeviceContext(ms::device::DeviceType::kAscend);
    return size == 0 ? nullptr : blocks_.emplace_back(context, size, stream_id_).ptr_;
  }

  // Points a tensor at a dense copy.
  void Replace(Argument *tensor, bool is_written) {
    Argument copy = Argument::Tensor(tensor->dtype, tensor->shape);
    copy.storage = Allocate(copy.bytes());
    Copy(*tensor, copy);
    if (is_written) written_.emplace_back(copy, *tensor);
    *tensor = copy;
  }

  void WriteBack() {
    for (const auto &[copy, original] : written_) Copy(copy, original);
  }

 private:
  void Copy(const Argument &from, const Argument &to) {
    static const auto &kernel = *new AclnnKernel(kCann, kDeviceCopy, /*capacity=*/0);
    const AclnnCall call(kDeviceCopy, {to, from}, {to}, {});
    AclnnExecutor executor(kernel, call, /*wants_repeats=*/false);
    executor.Run(call, Allocate(executor.workspace_size()), stream_);
  }

  uint32_t stream_id_;
  void *stream_;
  std::list<ms::kernel::pyboost::MemBlock> blocks_;
  std::vector<std::pair<Argument, Argument>> written_;
};

class AclnnGraphKernel final : public ms::kernel::AclnnKernelMod {
 public:
  explicit AclnnGraphKernel(const OpTable &table)
      : AclnnKernelMod(table.aclnn.kernel), table_(table), kernel_(kCann, table, ExecutorCapacity()) {}

  bool Init(const KernelTensors &inputs, const KernelTensors &outputs) override {
    promised_ = Promised(*primitive_, outputs);
    return AclnnKernelMod::Init(inputs, outputs);
  }

  // MindSpore calls it whenever a shape or a value has changed.
  void GetWorkSpaceInfo(const KernelTensors &inputs, const KernelTensors &outputs) override {
    const size_t size = Raising(table_, [&]() -> size_t {
      arguments_ = ReadArguments(table_, *primitive_, inputs);
      results_ = Infer(table_, arguments_);
      CheckPromise(table_, promised_, results_);
      Refresh(inputs, outputs);
      bool can_plan = !FetchesElements(table_);
      ForEachTensor(table_.arguments, arguments_, [&](auto &, const Argument &it) { can_plan &= Takes(it); });
      return can_plan ? Plan(&kernel_, AclnnCall(table_, arguments_, results_, {CubeMathType, {}}))->workspace_size()
                      : 0;
    });
    SetWorkspaceSizeList(size == 0 ? std::vector<size_t>() : std::vector<size_t>{size});
  }

  bool Launch(const KernelTensors &inputs, const KernelTensors &workspace, const KernelTensors &outputs,
              void *stream) override {
    return Raising(table_, [&] {
      Refresh(inputs, outputs);
      return Run(workspace, Extras(outputs.at(0)->stream_id(), stream), stream);
    });
  }

  bool IsNeedUpdateOutputShapeAndSize() override { return DependsOnData(*primitive_); }

  void UpdateOutputShapeAndSize(const KernelTensors &, const KernelTensors &outputs) override {
    for (const auto &[index, shape] : settled_)
      SetShape(outputs[index], Argument::Tensor(results_[index].dtype, shape));
  }

 private:
  bool Takes(const Argument &tensor) const { return table_.aclnn.takes_strides || IsDense(tensor); }

  void Refresh(const KernelTensors &inputs, const KernelTensors &outputs) {
    const auto read = [](const KernelTensor &tensor) {
      Argument argument = TensorArgument(tensor);
      Describe(tensor, tensor.tensor_storage_info(), /*is_flat=*/false, &argument);
      return argument;
    };
    auto next = inputs.begin();
    ForEachTensor(table_.arguments, arguments_, [&](auto &, Argument &argument) {
      next = std::find_if(next, inputs.end(), [](auto *it) { return it->type_id() == ms::kObjectTypeTensorType; });
      argument = read(**next++);
    });
    for (size_t i = 0; i < outputs.size(); ++i) {  // One that has shrunk has room for its inferred shape.
      results_[i].storage = outputs[i]->device_ptr();
      Describe(*outputs[i], nullptr, /*is_flat=*/false, &results_[i]);
    }
  }

  bool Run(const KernelTensors &workspace, Extras extras, void *stream) {
    Arguments arguments = arguments_;
    const auto overwritten = Naming(table_, [&] { return InputsToCopy(table_.arguments, arguments); });
    ForEachTensor(table_.arguments, arguments, [&](const ArgumentRow &row, Argument &tensor) {
      if (!Takes(tensor) || std::count(overwritten.begin(), overwritten.end(), &tensor) != 0) {
        extras.Replace(&tensor, row.is_written);
      }
    });
    const auto fetch = [&](size_t index, void *elements) {
      Argument tensor = arguments[index];
      if (!IsDense(tensor)) extras.Replace(&tensor, /*is_written=*/false);
      if (!acl::AscendStreamMng::GetInstance().SyncStream(stream) ||
          CALL_ASCEND_API(aclrtMemcpy, elements, tensor.bytes(), tensor.first(), tensor.bytes(),
                          ACL_MEMCPY_DEVICE_TO_HOST) != 0) {
        throw std::runtime_error("a tensor could not be copied from the device");
      }
    };
    const AclnnCall call(table_, arguments, results_, {CubeMathType, fetch});
    const auto executor = Plan(&kernel_, call);
    const bool is_planned = !workspace.empty() && workspace[0]->size() >= executor->workspace_size();
    executor->Run(call, is_planned ? workspace[0]->device_ptr() : extras.Allocate(executor->workspace_size()), stream);
    extras.WriteBack();

    settled_.clear();
    if (DependsOnData(results_) && !acl::AscendStreamMng::GetInstance().SyncStream(stream)) return false;
    for (size_t i = 0; i < results_.size(); ++i) {
      if (!results_[i].bounds.empty()) settled_.emplace_back(i, executor->ShapeOf(call, i));
    }
    return true;
  }

  const OpTable &table_;
  AclnnKernel kernel_;
  Forecast promised_;
  Arguments arguments_, results_;
  std::vector<std::pair<size_t, Dims>> settled_;  // The outputs whose size depends on the data.
};

// False if the op needs none of ours, or can have none.
bool RegisterAclnnGraphKernel(const Op &op) {
  // A view or a customize function may stand for a kernel of any signature. If its author wrote a kernel function
  // that nothing else needs, that is there for graphs, and says that the signature is the op's.
  const OpTable &table = op.table();
  const bool has_kernel_for_graphs = op.has_kernel() && !table.runs_kernel_on_cpu;
  if (table.aclnn.kernel == nullptr || !(table.aclnn.is_body || has_kernel_for_graphs)) return false;
  auto &factory = ms::kernel::Factory<ms::kernel::AclnnKernelMod>::Instance();
  if (factory.IsRegistered(table.class_name)) return false;
  factory.Register(table.class_name,
                   [&table] { return Raising(table, [&] { return std::make_shared<AclnnGraphKernel>(table); }); });
  return true;
}

}  // namespace
}  // namespace opgen::internal
