// Launches an op's aclnn kernel on torch_npu's tensors. It finds CANN and torch_npu only then, so the package loads
// without them.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "extension/torch/adapter.h"
#include "kernel/aclnn.cc"
#include "kernel/aclnn_call.cc"
#include "kernel/aliases.h"
#include "opgen/internal/ascend_exports.h"

namespace opgen::pytorch {
namespace {

std::vector<void *> OpenCann() {
  std::vector<std::string> names;
  const char *variable = std::getenv("ASCEND_CUSTOM_OPP_PATH");
  for (std::string_view rest = variable ? variable : ""; !rest.empty();) {
    const std::string_view package = rest.substr(0, rest.find(':'));
    if (!package.empty()) names.push_back(std::string(package) + "/op_api/lib/libcust_opapi.so");
    rest.remove_prefix(std::min(rest.size(), package.size() + 1));
  }
  for (auto *name : {"opapi_math", "opapi_nn", "opapi_cv", "opapi_transformer", "opapi", "nnopbase", "ascendcl"}) {
    names.push_back(std::string("lib") + name + ".so");
  }
  std::vector<void *> libraries;
  for (const std::string &name : names) {
    if (void *library = dlopen(name.c_str(), RTLD_LAZY)) libraries.push_back(library);
  }
  return libraries;
}

void *FindInCann(const char *symbol) {
  static const std::vector<void *> libraries = OpenCann();
  for (void *library : libraries) {
    if (void *address = dlsym(library, symbol)) return address;
  }
  return nullptr;
}

std::string RecentError(const char *) {
  const auto get = reinterpret_cast<const char *(*)()>(FindInCann("aclGetRecentErrMsg"));
  const char *message = get ? get() : nullptr;
  return message ? message : "CANN gives no reason";
}

// It keeps no executors, as the stable interface does not tell when the settings that they were planned for change.
AclnnKernel &KernelOf(const OpTable &table) {
  static std::mutex mutex;
  static auto &kernels = *new std::map<const OpTable *, AclnnKernel>;
  const std::lock_guard lock(mutex);
  return kernels.try_emplace(&table, Cann{FindInCann, RecentError}, table, /*capacity=*/0).first->second;
}

// torch_npu gives it only once its own queue has launched all that it held, so our launch comes after those.
void *CurrentStream(int32_t device) {
  static void *const torch_npu = dlopen("libtorch_npu.so", RTLD_LAZY | RTLD_NOLOAD);
  static const auto get = reinterpret_cast<int32_t (*)(int32_t, void **)>(
      torch_npu ? dlsym(torch_npu, "aoti_torch_get_current_npu_stream") : nullptr);
  if (get == nullptr) throw std::runtime_error("it needs a torch_npu that has aoti_torch_get_current_npu_stream");
  void *stream = nullptr;
  if (get(device, &stream) != 0 || stream == nullptr) throw std::runtime_error("earlier work failed on the device");
  return stream;
}

// In a format such as FRACTAL_NZ, the strides do not say where the elements are.
void RequirePlainFormat(const ArgumentRow &row, const Argument &tensor) {
  constexpr int64_t kPlain[] = {/*NCHW*/ 0, /*NHWC*/ 1, /*ND*/ 2, /*NCDHW*/ 30, /*NCL*/ 47};
  uint64_t stack = BitsAs<uint64_t>(Ask(aoti_torch_new_tensor_handle, HandleOf(tensor)));
  Check(torch_call_dispatcher("npu::get_npu_format", "", &stack, kPyTorch2_10));
  if (std::count(std::begin(kPlain), std::end(kPlain), BitsAs<int64_t>(stack)) != 0) return;
  throw std::invalid_argument(std::string("'") + row.name + "' has a private format. Pass npu_format_cast(it, 2)");
}

Argument DenseCopyOf(const Argument &tensor, Tensors *owner) {
  Argument copy = Argument::Tensor(tensor.dtype, tensor.shape);
  owner->Allocate(&copy);
  Check(aoti_torch_copy_(HandleOf(copy), HandleOf(tensor), false));
  return copy;
}

void LaunchOnNpu(const OpTable &table, Arguments arguments, const Arguments &outputs, Tensors *tensors) {
  DeviceGuardOpaque *handle;
  Check(aoti_torch_create_device_guard(tensors->device_index(), &handle));
  const std::unique_ptr<DeviceGuardOpaque, Release> guard(handle);

  const std::vector<const Argument *> overwritten = InputsToCopy(table.arguments, arguments);
  std::vector<std::pair<AtenTensorOpaque *, AtenTensorOpaque *>> write_backs;
  ForEachTensor(table.arguments, arguments, [&](const ArgumentRow &row, Argument &tensor) {
    RequirePlainFormat(row, tensor);
    const bool is_overwritten = std::count(overwritten.begin(), overwritten.end(), &tensor) != 0;
    if (is_overwritten || !(table.aclnn.takes_strides || IsDense(tensor))) {
      AtenTensorOpaque *original = HandleOf(tensor);
      tensor = DenseCopyOf(tensor, tensors);
      if (row.is_written) write_backs.emplace_back(original, HandleOf(tensor));
    }
    tensor.storage_shape = {Ask(aoti_torch_get_storage_size, HandleOf(tensor)) / ElementSize(tensor.dtype)};
  });

  Arguments results = outputs;
  for (size_t i = 0; i < results.size(); ++i) {
    if (table.overwritten_by(i) >= 0) results[i] = arguments[table.overwritten_by(i)];
  }
  const auto fetch = [&](size_t argument, void *elements) {
    Tensors host;
    const Argument copy = DenseCopyOf(arguments[argument], &host);
    std::memcpy(elements, copy.first(), copy.bytes());
  };
  const auto keep_dtype = []() -> int8_t { return 0; };
  const AclnnCall call(table, arguments, std::move(results), {keep_dtype, fetch});
  const std::shared_ptr<AclnnExecutor> executor = KernelOf(table).Plan(call);
  Argument workspace = Argument::Tensor(DType::kUInt8, {static_cast<int64_t>(executor->workspace_size())});
  if (workspace.size() != 0) tensors->Allocate(&workspace);  // Stream order keeps it safe once it is freed.
  void *stream = CurrentStream(tensors->device_index());
  executor->Run(call, workspace.first(), stream);

  for (const auto &[original, copy] : write_backs) Check(aoti_torch_copy_(original, copy, false));
  if (!DependsOnData(outputs)) return;
  static const auto wait = reinterpret_cast<int (*)(void *)>(FindInCann("aclrtSynchronizeStream"));
  if (wait(stream) != 0) throw std::runtime_error(table.aclnn.kernel + (" failed on the device: " + RecentError("")));
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].bounds.empty()) continue;
    Get<Output>(outputs[i]).Shrink(executor->ShapeOf(call, i));
  }
}

const bool is_installed = (launch_on_npu = LaunchOnNpu, true);

}  // namespace
}  // namespace opgen::pytorch

namespace opgen::internal {
const AscendExports kOpgenAscendExports = {pytorch::FindOp, Infer, Launch, ArgumentsInLaunch};
}  // namespace opgen::internal
