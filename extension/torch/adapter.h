// What the adapter's files share.
#pragma once

#include <cstring>
#include <memory>

#include "extension/torch/stable_abi.h"
#include "kernel/call.h"

// What _support/native.py calls.
#define OPGEN_FOR_PYTHON extern "C" __attribute__((visibility("default")))

namespace opgen::pytorch {

using namespace internal;

constexpr uint64_t kPyTorch2_10 = uint64_t{2} << 56 | uint64_t{10} << 48;

inline void Check(int32_t status) {
  if (status != 0) throw std::runtime_error("a call into PyTorch failed, as it does when memory runs out");
}

// What a function of the stable interface gives through its last parameter.
template <typename Result, typename Handle>
Result Ask(int32_t (*function)(Handle *, Result *), Handle *handle) {
  Result result;
  Check(function(handle, &result));
  return result;
}

template <typename To, typename From>
To BitsAs(From from) {
  To to = {};
  std::memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

struct Release {
  void operator()(AtenTensorOpaque *tensor) const { aoti_torch_delete_tensor_object(tensor); }
  void operator()(DeviceGuardOpaque *guard) const { aoti_torch_delete_device_guard(guard); }
};

// The tensors of one call, which are all on one device. A tensor keeps its handle as its `number`.
class Tensors {
 public:
  Argument Adopt(AtenTensorOpaque *handle);
  // Fills in the dtype, the layout and the storage.
  void Describe(Argument *tensor);
  // For a tensor that has its dtype and shape.
  void Allocate(Argument *tensor);
  // Gives up a new tensor, cut down to its `shape`.
  AtenTensorOpaque *Yield(const Argument &tensor);

  bool is_on_cpu() const { return type_ == aoti_torch_device_type_cpu(); }
  bool is_on_npu() const { return type_ == aoti_torch_device_type_privateuse1(); }
  int32_t device_index() const { return index_; }

 private:
  void Locate(Argument *tensor) const;

  std::vector<std::unique_ptr<AtenTensorOpaque, Release>> handles_;
  bool has_device_ = false;
  int32_t type_ = aoti_torch_device_type_cpu(), index_ = -1;
};

inline AtenTensorOpaque *HandleOf(const Argument &tensor) {
  return BitsAs<AtenTensorOpaque *>(tensor.number.As<int64_t>());
}

// Null unless the package has the op. The name is that in YAML.
const OpTable *FindOp(const char *name);

// `Admit`, for the forms in which _support/kernels.py passes numbers and dtypes.
void AdmitEncoded(const OpTable &table, Arguments *arguments);

// The stable interface has no way to raise a TypeError, so the text begins with the exception's name.
std::string ForPython(const OpError &error);

// ascend.cc sets this, if it is linked.
inline void (*launch_on_npu)(const OpTable &table, Arguments arguments, const Arguments &outputs, Tensors *tensors);

}  // namespace opgen::pytorch
