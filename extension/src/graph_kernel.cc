// Runs the author's kernel function as a node of a CPU graph.
#include <cstring>

#include "extension/src/graph.h"
#include "include/pynative/utils/pyboost/kernel_mod_cache.h"
#include "kernel/cpu/cpu_kernel.h"

namespace opgen::internal {
namespace {

namespace ms = mindspore;
using ms::kernel::KernelTensor;
using KernelTensors = std::vector<KernelTensor *>;

Scalar ReadScalar(KernelTensor &input) {
  switch (input.dtype_id()) {
    case ms::kNumberTypeBool:
      return {input.GetValueWithCheck<bool>()};
    case ms::kNumberTypeFloat32:
      return {double{input.GetValueWithCheck<float>()}};
    case ms::kNumberTypeFloat64:
      return {input.GetValueWithCheck<double>()};
    default:
      return {input.GetValueWithCheck<int64_t>()};
  }
}

Arguments ReadItems(KernelTensor &input, ms::ops::OP_DTYPE element) {
  if (input.size() == 0) return {};
  if (element == ms::ops::DT_INT) return ScalarArguments(input.GetValueWithCheck<std::vector<int64_t>>());
  if (element == ms::ops::DT_FLOAT) return ScalarArguments(input.GetValueWithCheck<std::vector<float>>());
  if (element == ms::ops::DT_BOOL) {
    const auto bytes = input.GetValueWithCheck<std::vector<uint8_t>>();
    return ScalarArguments(std::vector<bool>(bytes.begin(), bytes.end()));
  }
  MS_LOG(EXCEPTION) << "A sequence of tensors must have a fixed length in a graph.";
}

struct Reader {
  static bool IsWhole(KernelTensor &input) {
    const ms::TypeId type = input.type_id();
    return type == ms::kMetaTypeNone || type == ms::kObjectTypeTuple || type == ms::kObjectTypeList;
  }

  static Argument Read(KernelTensor &input, ms::ops::OP_DTYPE type) {
    Argument argument;
    if (input.type_id() == ms::kMetaTypeNone) {
      argument.is_none = true;
    } else if (IsSequence(type)) {
      argument.items = ReadItems(input, ElementOf(type));
    } else if (type == ms::ops::DT_TENSOR) {
      argument.spec = {DTypeFromId(input.dtype_id()), input.GetShapeVector()};
      argument.data = input.device_ptr();
    } else if (type == ms::ops::DT_STR) {
      argument.text = input.GetValueWithCheck<std::string>();
    } else {
      argument.scalar = ReadScalar(input);
    }
    return argument;
  }
};

class GraphKernel final : public ms::kernel::NativeCpuKernelMod {
 public:
  explicit GraphKernel(const Op &op) : op_(op) {}

  // The author's functions decide which dtypes they take, so MindSpore must cast nothing.
  std::vector<ms::kernel::KernelAttr> GetOpSupport() override {
    return {ms::kernel::KernelAttr().AddSkipCheckAttr(true)};
  }

  bool Init(const KernelTensors &, const KernelTensors &) override { return true; }

  using NativeCpuKernelMod::Launch;
  bool Launch(const KernelTensors &inputs, const KernelTensors &, const KernelTensors &outputs) override {
    Reader reader;
    const Arguments arguments = GatherArguments(op_, *primitive_, inputs, reader);
    Arguments results;
    for (KernelTensor *output : outputs) results.push_back(reader.Read(*output, ms::ops::DT_TENSOR));
    op_.Launch(arguments, results);

    // The compiler may give an in-place output memory of its own.
    for (size_t i = 0; i < results.size(); ++i) {
      if (op_.OverwrittenBy(i) < 0) continue;
      const Argument &source = arguments[op_.OverwrittenBy(i)];
      if (source.data != results[i].data && source.spec.size() > 0) {
        std::memcpy(results[i].data, source.data, source.spec.size() * ElementSize(source.spec.dtype));
      }
    }
    return true;
  }

 private:
  const Op &op_;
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
