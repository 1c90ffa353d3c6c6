// Launches aclnn kernels through CANN's C interface. An adapter supplies CANN's symbols, memory and the stream:
//
//   AclnnCall call(table, arguments, Infer(table, arguments), context);
//   ... allocates the outputs, and sets the `storage` of every tensor ...
//   const auto executor = kernel.Plan(call);          // An AclnnKernel that it keeps for the op.
//   executor->Run(call, workspace, stream);           // Later, on any thread, while `call` lives.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernel/aclnn_call.h"

namespace opgen::internal {

struct Cann {
  // Looks in the packages of ASCEND_CUSTOM_OPP_PATH, and then in CANN. Null if it is in neither.
  void *(*find)(const char *symbol);
  // What CANN says of its last failure on this thread. It may throw an error of the framework's instead.
  std::string (*recent_error)(const char *kernel);
};

class AclnnKernel;

// One call of a kernel, with all but its tensors' addresses fixed. It owns what it gave to CANN.
class AclnnExecutor {
 public:
  AclnnExecutor(const AclnnKernel &kernel, const AclnnCall &call, bool wants_repeats);
  AclnnExecutor(const AclnnExecutor &) = delete;
  ~AclnnExecutor();

  bool is_repeatable() const { return is_repeatable_; }
  uint64_t workspace_size() const { return workspace_size_; }

  // Once, unless it is repeatable. Throws an OpError if the kernel fails.
  void Run(const AclnnCall &call, void *workspace, void *stream);

  // Of an output whose size depends on the data, once the stream has been waited for.
  Dims ShapeOf(const AclnnCall &call, size_t output) const;

 private:
  using Owned = std::unique_ptr<void, int (*)(void *)>;

  AclWord Word(AclType type, const Argument &operand);
  void *Tensor(const Argument &tensor);
  void *Keep(void *handle, int (*destroy)(void *));

  const AclnnKernel &kernel_;
  std::vector<Owned> owned_;
  std::list<std::string> texts_;
  std::vector<void *> tensors_;  // In the order of the operands, with each of a list.
  void *executor_ = nullptr;
  uint64_t workspace_size_ = 0;
  bool is_repeatable_ = false;
};

// An op's kernel, with the executors that were used last. One thread at a time may plan.
class AclnnKernel {
 public:
  // Throws an OpError if there is no such kernel, or if the table leaves the types of a real one in doubt.
  AclnnKernel(const Cann &cann, const OpTable &table, size_t capacity);
  AclnnKernel(const AclnnKernel &) = delete;
  ~AclnnKernel();

  // Launches that are still queued may share it.
  std::shared_ptr<AclnnExecutor> Plan(const AclnnCall &call);

 private:
  friend class AclnnExecutor;
  struct Functions;
  using Entries = std::list<std::pair<std::string, std::shared_ptr<AclnnExecutor>>>;

  void Check(int status) const;

  const Cann cann_;
  const OpTable &table_;
  const size_t capacity_;
  std::unique_ptr<const Functions> functions_;
  Entries recent_;
  std::unordered_map<std::string_view, Entries::iterator> places_;
};

// aclnnInplaceCopy as an op of (target, source), which makes dense copies on a device and writes them back.
extern const OpTable kDeviceCopy;

// For the stand-in, which runs a host kernel that takes what the aclnn kernel is not passed: the arguments of the call
// of that op that this thread is running, or null.
const Arguments *ArgumentsInLaunch(const OpTable &table);

}  // namespace opgen::internal
