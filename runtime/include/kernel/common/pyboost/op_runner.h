#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "include/backend/visible.h"
#include "kernel/common/pyboost/pyboost_utils.h"

#pragma GCC visibility push(default)
namespace mindspore::kernel::pyboost {

// The base of every op class. An object serves one call: its task refers to it until it has run.
class OpRunner : public std::enable_shared_from_this<OpRunner> {
 public:
  OpRunner(PrimitivePtr primitive, const DeviceContext *device_context);
  virtual ~OpRunner();

  std::shared_ptr<OpRunner> get_op();

  const PrimitivePtr &primitive() const { return primitive_; }
  void set_primitive(const PrimitivePtr &primitive);
  const DeviceContext *device_context() const { return device_context_; }
  size_t stream_id() const { return stream_id_; }
  void set_stream_id(size_t stream_id) { stream_id_ = stream_id; }

  const std::vector<BaseTensorPtr> &outputs() const { return outputs_; }
  const BaseTensorPtr &output(size_t index) const;
  void set_outputs(const std::vector<BaseTensorPtr> &outputs);

  const AbstractBasePtrList &input_abs() const { return input_abs_; }
  const AbstractBasePtr &output_abs() const { return output_abs_; }
  const ValueSimpleInfoPtr &output_value_simple_info() const { return output_value_simple_info_; }

  // Creates the outputs, without storage, from the op's infer functions.
  template <typename... Args>
  void InferOutput(const Args &...args) {
    Infer(opgen::internal::Pack(args...));
  }

  template <typename... Args>
  static void InferOpOutput(const std::shared_ptr<OpRunner> &op, const Args &...args) {
    op->InferOutput(args...);
  }

  // Ends every Call. Summarises outputs that were made without inference, and waits for the kernel
  // if the shape of one depends on the data.
  void CreateOutputSimpleInfoForView();

  // There is no profiler here.
  void ProfileMemoryInfo() {}

 protected:
  PrimitivePtr primitive_;
  const DeviceContext *device_context_;
  size_t stream_id_ = kDefaultStreamIndex;
  std::vector<BaseTensorPtr> outputs_;
  AbstractBasePtrList input_abs_;
  AbstractBasePtr output_abs_;
  ValueSimpleInfoPtr output_value_simple_info_;
  inline static AbstractConverter kAbstractConverter;

 private:
  void Infer(const ValuePtrList &inputs);
};
using OpPtr = std::shared_ptr<OpRunner>;

}  // namespace mindspore::kernel::pyboost
#pragma GCC visibility pop
