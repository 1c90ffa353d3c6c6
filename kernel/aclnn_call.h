// The values that one call passes to an aclnn kernel.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "opgen/internal/op_table.h"

namespace opgen::internal {

// What only the framework knows of a call.
struct AclnnContext {
  int8_t (*cube_math_type)();
  // Copies a dense tensor's elements to the host, once earlier work has written them. Only `aclIntArray(tensor)` asks.
  std::function<void(size_t argument, void *elements)> fetch;
};

// Unless the table says that the kernel takes strides, every tensor must be dense, and no input may be among
// InputsToCopy. The adapter sets their `storage` once there is one.
class AclnnCall {
 public:
  // `outputs` are from Infer. Throws an OpError for a value that the kernel cannot take.
  AclnnCall(const OpTable &table, Arguments arguments, Arguments outputs, const AclnnContext &context);
  AclnnCall(const AclnnCall &) = delete;

  const OpTable &table() const { return table_; }
  Arguments &arguments() { return arguments_; }
  const Arguments &arguments() const { return arguments_; }
  Arguments &outputs() { return outputs_.items; }
  const Arguments &outputs() const { return outputs_.items; }

  // One for each parameter of the kernel.
  const std::vector<const Argument *> &operands() const { return operands_; }

  // Whether it is certain at which index CANN keeps each tensor's address, which running an executor again needs.
  bool HasKnownIndexes() const;
  // Equal for two calls that differ in nothing but addresses.
  std::string Key() const;

 private:
  const Argument *Find(const AclnnValue &value, const AclnnContext &context);
  const Argument *Convert(const AclnnParameter &parameter, const Argument *value, const AclnnContext &context);

  const OpTable &table_;
  Arguments arguments_;
  Argument outputs_;  // A sequence, which a kernel may take whole.
  std::deque<Argument> made_;
  std::vector<const Argument *> operands_;
};

// Whether a call needs the elements of a tensor on the host.
bool FetchesElements(const OpTable &table);

}  // namespace opgen::internal
