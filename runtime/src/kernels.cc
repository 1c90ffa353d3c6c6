// The registries of kernels: selecting one, and launching it.
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "element_type.h"
#include "kernel/ascend/pyboost/aclnn_utils.h"
#include "kernel/common/pyboost/pyboost_utils.h"
#include "kernel/cpu/pyboost/pyboost_cpu_custom_kernel_register.h"
#include "kernel/gpu/pyboost/pyboost_gpu_custom_kernel_register.h"
#include "op_defs.h"
#include "opgen/host_kernel.h"
#include "ops/op_def.h"
#include "table_op.h"
#include "value_cast.h"

namespace {

using mindspore::TypeId;
using mindspore::tensor::BaseTensorPtr;
using opgen::internal::Convention;

bool Holds(TypeId type, TypeId other) {
  return opgen::internal::Holds(opgen::internal::DTypeFromId(type), opgen::internal::DTypeFromId(other));
}

// A HostKernel, or else the kernel of a table.
struct Kernel {
  opgen::HostKernel run;
  std::vector<TypeId> cpu_types;
  const opgen::internal::OpTable *table = nullptr;
  std::string registered_at = {};
  std::string class_name = {};

  void Launch(Convention convention, const mindspore::ValuePtrList &args) const {
    if (run != nullptr) {
      opgen::internal::LaunchHostKernel(run, class_name, args);
    } else {
      LaunchTableKernel(*table, convention, args);
    }
  }
};
using KernelTable = std::unordered_map<std::string, Kernel>;

struct Registry {
  KernelTable by_op;
  KernelTable by_aclnn_name;
  std::unordered_map<std::string, std::string> class_by_aclnn_name;
  std::string own_class;  // These two are those of the OwnCall that lives, if one does.
  mindspore::ValuePtrList own_args;
  std::unordered_set<std::string> cpu_customized;
  std::unordered_set<std::string> gpu_customized;
};

Registry &GetRegistry() {
  static Registry registry;
  return registry;
}

void Add(KernelTable *table, const std::string &name, const Kernel &kernel) {
  Kernel &known = (*table)[name];
  if (known.run == nullptr) {
    known = kernel;
  } else if (known.run != kernel.run && known.registered_at != kernel.registered_at) {
    MS_LOG(EXCEPTION) << "two different host kernels are registered as " << name;
  }
}

const Kernel &Find(const KernelTable &table, const std::string &name) {
  const auto found = table.find(name);
  if (found == table.end()) {
    MS_LOG(EXCEPTION) << "no host kernel is registered as " << name
                      << "; define the op's kernel function, or an opgen::KernelRegistration";
  }
  return found->second;
}

const Kernel &FindAclnn(const std::string &name) {
  const Registry &registry = GetRegistry();
  const std::string prefix = "aclnn";
  const auto named = registry.class_by_aclnn_name.find(name);
  const std::string class_name = named != registry.class_by_aclnn_name.end() ? named->second
                                 : name.rfind(prefix, 0) == 0 ? name.substr(prefix.size())
                                                              : "";
  const auto own = registry.by_op.find(class_name);
  const bool is_function = own != registry.by_op.end() && own->second.table != nullptr;
  return is_function && registry.by_aclnn_name.count(name) == 0
             ? own->second
             : Find(registry.by_aclnn_name, name);
}

// The type in which `kernel` takes a tensor of type `given` on the CPU.
TypeId ChooseCpuType(const std::string &op_name, const Kernel &kernel, TypeId given) {
  if (kernel.cpu_types.empty()) {
    return given;
  }
  TypeId widened = mindspore::kTypeUnknown;
  for (const TypeId candidate : kernel.cpu_types) {
    if (candidate == given) {
      return given;
    }
    if (widened == mindspore::kTypeUnknown && Holds(candidate, given)) {
      widened = candidate;
    }
  }
  if (widened == mindspore::kTypeUnknown) {
    MS_LOG(EXCEPTION) << op_name << " has no CPU kernel for " << given << " or a wider type";
  }
  return widened;
}

}  // namespace

namespace opgen {

KernelRegistration::KernelRegistration(const std::string &op, const std::string &aclnn_name,
                                       HostKernel kernel, const std::vector<TypeId> &cpu_types,
                                       const char *file, int line) {
  MS_EXCEPTION_IF_NULL(kernel);
  const std::string place = file + (':' + std::to_string(line));
  Add(&GetRegistry().by_op, op, {kernel, cpu_types, nullptr, place, op});
  Add(&GetRegistry().by_aclnn_name, aclnn_name, {kernel, {}, nullptr, place, op});
}

void internal::RegisterTableKernel(const OpTable &table) {
  GetRegistry().by_op.emplace(table.class_name, Kernel{nullptr, {}, &table});
}

// Several ops may share a name. On a device they share its kernel, and so they do here.
internal::AclnnName::AclnnName(const char *name, const char *class_name) {
  GetRegistry().class_by_aclnn_name.emplace(name, class_name);
}

internal::OwnCall::OwnCall(const char *class_name, mindspore::ValuePtrList args,
                           const std::vector<BaseTensorPtr> &outputs) {
  if (ReturnsSequence(*mindspore::ops::GetOpDef(class_name))) {
    args.push_back(BoxTensors(outputs));
  } else {
    args.insert(args.end(), outputs.begin(), outputs.end());
  }
  GetRegistry().own_class = class_name;
  GetRegistry().own_args = std::move(args);
}

internal::OwnCall::~OwnCall() {
  GetRegistry().own_class.clear();
  GetRegistry().own_args.clear();
}

void internal::LaunchAclnn(const char *name, const mindspore::DeviceContext *, size_t,
                           const mindspore::ValuePtrList &args) {
  const Registry &registry = GetRegistry();
  if (registry.own_class.empty() || registry.by_aclnn_name.count(name) != 0) {
    FindAclnn(name).Launch(Convention::kAclnn, args);
  } else {
    Find(registry.by_op, registry.own_class).Launch(Convention::kKernelMod, registry.own_args);
  }
}

}  // namespace opgen

namespace mindspore::kernel {

KernelAttr::KernelAttr(std::vector<DataType> input_type) : input_type_(std::move(input_type)) {}

namespace pyboost {

void PyBoostUtils::LaunchKernel(const PrimitivePtr &primitive, const DeviceContext *,
                                const AddressInfoPair &inputs, const AddressInfoPair &outputs,
                                size_t) {
  MS_EXCEPTION_IF_NULL(primitive);
  const ops::OpDef *op_def = ops::GetOpDef(primitive->name());
  const bool is_sequence = op_def != nullptr && opgen::internal::ReturnsSequence(*op_def);
  ValuePtrList args = inputs;
  // As in an aclnn launch, several outputs are several arguments, but a sequence is one.
  for (const ValuePtr &output : outputs) {
    const auto tuple = output->cast<ValueTuplePtr>();
    if (tuple == nullptr || is_sequence) {
      args.push_back(output);
    } else {
      args.insert(args.end(), tuple->value().begin(), tuple->value().end());
    }
  }
  Find(GetRegistry().by_op, primitive->name()).Launch(Convention::kKernelMod, args);
}

std::pair<bool, KernelAttr> PyBoostUtils::SelectCpuKernel(const std::string &op_name,
                                                          const ValuePtrList &inputs) {
  const Kernel &kernel = Find(GetRegistry().by_op, op_name);
  bool matches = true;
  std::vector<DataType> wanted;
  for (const ValuePtr &input : inputs) {
    TypeId type = kTypeUnknown;
    for (const BaseTensorPtr &tensor : opgen::internal::TensorsIn(input)) {
      const TypeId chosen = ChooseCpuType(op_name, kernel, tensor->data_type());
      matches = matches && chosen == tensor->data_type();
      // A sequence has one slot, which takes the widest choice.
      if (type == kTypeUnknown || Holds(chosen, type)) {
        type = chosen;
      }
    }
    wanted.push_back({type});
  }
  return {matches, KernelAttr(std::move(wanted))};
}

std::pair<bool, KernelAttr> PyBoostUtils::SelectKernel(const AbstractBasePtrList &,
                                                       const AbstractBasePtr &,
                                                       const DeviceContext *,
                                                       const std::string &op_name) {
  MS_LOG(EXCEPTION) << op_name
                    << ": the embedded runtime selects kernels by value, not by abstract";
}

bool PyBoostUtils::IsKernelModRegistered(const std::string &device_name,
                                         const std::string &op_name) {
  // Only an Ascend op's body knows the name of its kernel, so that is looked up at the launch.
  if (device_name == "Ascend") {
    return true;
  }
  const ops::OpDef *op_def = ops::GetOpDef(op_name);
  const bool needs_no_kernel = op_def != nullptr && op_def->is_view_;
  return (device_name == "CPU" || device_name == "GPU") &&
         (needs_no_kernel || GetRegistry().by_op.count(op_name) != 0);
}

bool PyBoostUtils::IsPyBoostCustomRegistered(const std::string &device_name,
                                             const std::string &op_name) {
  return (device_name == "CPU" && GetRegistry().cpu_customized.count(op_name) != 0) ||
         (device_name == "GPU" && GetRegistry().gpu_customized.count(op_name) != 0);
}

PyBoostCpuCustomKernel &PyBoostCpuCustomKernel::GetInstance() {
  static PyBoostCpuCustomKernel instance;
  return instance;
}

void PyBoostCpuCustomKernel::Register(const std::string &op_name) {
  GetRegistry().cpu_customized.insert(op_name);
}

PyBoostGpuCustomKernel &PyBoostGpuCustomKernel::GetInstance() {
  static PyBoostGpuCustomKernel instance;
  return instance;
}

void PyBoostGpuCustomKernel::Register(const std::string &op_name) {
  GetRegistry().gpu_customized.insert(op_name);
}

}  // namespace pyboost
}  // namespace mindspore::kernel
