#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "abstract/abstract_value.h"
#include "ir/base_tensor.h"
#include "ir/primitive.h"
#include "opgen/internal/arguments.h"
#include "runtime/hardware/device_context.h"
#include "runtime/pipeline/task/device_task.h"
#include "runtime/pynative/op_runner.h"
#include "utils/simple_info.h"

#pragma GCC visibility push(default)
namespace mindspore::kernel {

struct DataType {
  TypeId dtype;
};

// The element types that a kernel wants: one for each argument, kTypeUnknown if it has no tensor.
class KernelAttr {
 public:
  explicit KernelAttr(std::vector<DataType> input_type);
  const std::vector<DataType> &input_type() const { return input_type_; }

 private:
  std::vector<DataType> input_type_;
};

namespace pyboost {

using tensor::BaseTensor;
using tensor::BaseTensorPtr;

struct AbstractConverter {};

// Host kernels take values, not addresses.
using AddressInfoPair = ValuePtrList;

// The steps of which generated op bodies are made.
class PyBoostUtils {
 public:
  static uint32_t cur_stream_id();
  static void set_cur_stream_id(uint32_t stream_id);

  // Before the task: every input must have an address, and every output is given one.
  template <typename... Args>
  static void PrepareOpInputs(const DeviceContext *, size_t /*stream_id*/, const Args &...args) {
    RequireAddresses(opgen::internal::Pack(args...));
  }
  static void PrepareOpOutputs(const DeviceContext *device_context, size_t stream_id,
                               const std::vector<BaseTensorPtr> &outputs);

  // Fills `outputs` with views of `input`. One that reaches outside the storage throws.
  static void CreateOutputTensor(const DeviceContext *device_context, const BaseTensorPtr &input,
                                 const TensorStorageInfoPtr &storage_info,
                                 std::vector<BaseTensorPtr> *outputs);
  static void CreateOutputTensor(const DeviceContext *device_context, const BaseTensorPtr &input,
                                 const TensorStorageInfoPtrList &storage_infos,
                                 std::vector<BaseTensorPtr> *outputs);

  // Queues `task`. Tasks run in order, at the latest when a tensor is read.
  static void DispatchRun(const std::shared_ptr<runtime::PyBoostDeviceTask> &task);

  // In the task: every input must have memory, and every output is given some.
  template <typename... Args>
  static void MallocOpInputs(const DeviceContext *, const Args &...args) {
    RequireMemory(opgen::internal::Pack(args...));
  }
  template <typename... Args>
  static void MallocOpInputsForView(const DeviceContext *, const Args &...args) {
    RequireMemory(opgen::internal::Pack(args...));
  }
  static void MallocOpOutputs(const DeviceContext *device_context,
                              const std::vector<BaseTensorPtr> &outputs);

  template <typename... Args>
  static AddressInfoPair GetAddressInfo(const DeviceContext *, size_t /*stream_id*/,
                                        const AbstractBasePtrList &, const Args &...args) {
    return opgen::internal::Pack(args...);
  }
  // Runs the host kernel of `primitive`. `outputs` describes the op's vector of outputs.
  static void LaunchKernel(const PrimitivePtr &primitive, const DeviceContext *device_context,
                           const AddressInfoPair &inputs, const AddressInfoPair &outputs,
                           size_t stream_id = kDefaultStreamIndex);

  // Whether the CPU kernel takes these arguments as they are, and the types to cast them to if not.
  template <typename... Args>
  static std::pair<bool, KernelAttr> SelectKernel(AbstractConverter *, const DeviceContext *,
                                                  const std::string &op_name,
                                                  const ValueSimpleInfoPtr &, const Args &...args) {
    return SelectCpuKernel(op_name, opgen::internal::Pack(args...));
  }
  // Throws: there are no abstracts here.
  static std::pair<bool, KernelAttr> SelectKernel(const AbstractBasePtrList &input_abs,
                                                  const AbstractBasePtr &output_abs,
                                                  const DeviceContext *device_context,
                                                  const std::string &op_name);

  // A tensor that has the type already is returned as it is.
  static BaseTensorPtr CastTensor(const BaseTensorPtr &tensor, TypeId type,
                                  const std::string &device_target);
  static std::optional<BaseTensorPtr> CastTensor(const std::optional<BaseTensorPtr> &tensor,
                                                 TypeId type, const std::string &device_target);
  static std::vector<BaseTensorPtr> CastTensor(const std::vector<BaseTensorPtr> &tensors,
                                               TypeId type, const std::string &device_target);
  static std::vector<BaseTensorPtr> CastTensor(const std::vector<BaseTensorPtr> &tensors,
                                               const std::vector<TypeId> &types,
                                               const std::string &device_target);

  static ValueTuplePtr ConvertTensorVectorToTuple(const std::vector<BaseTensorPtr> &tensors);

  static bool IsKernelModRegistered(const std::string &device_name, const std::string &op_name);
  static bool IsPyBoostCustomRegistered(const std::string &device_name, const std::string &op_name);

 private:
  static void RequireAddresses(const ValuePtrList &inputs);
  static void RequireMemory(const ValuePtrList &inputs);
  static std::pair<bool, KernelAttr> SelectCpuKernel(const std::string &op_name,
                                                     const ValuePtrList &inputs);
};

template <typename T>
std::vector<T> ConvertValueTupleToVector(const ValueTuplePtr &tuple) {
  return GetValue<std::vector<T>>(tuple);
}

template <typename T>
std::vector<T> ConvertValueTupleToVector(const std::optional<ValueTuplePtr> &tuple) {
  return tuple.has_value() ? ConvertValueTupleToVector<T>(*tuple) : std::vector<T>();
}

}  // namespace pyboost
}  // namespace mindspore::kernel
#pragma GCC visibility pop
