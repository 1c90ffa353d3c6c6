// CANN's executors, and their cache. This is what MindSpore's LAUNCH_ACLNN expands to, for any signature.
#pragma once

#include <deque>
#include <list>
#include <memory>
#include <unordered_map>

#include "extension/mindspore/ascend/dynamic_call.h"
#include "extension/mindspore/ascend/operands.h"

namespace opgen::internal {

namespace acl = mindspore::device::ascend;

// The addresses of each operand's tensors.
using Addresses = std::vector<std::vector<void *>>;

template <typename Tensor>
Addresses AddressesOf(const Operands<Tensor> &operands) {
  Addresses addresses(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    if (const auto *tensor = std::get_if<Tensor>(&operands[i])) addresses[i] = acl::GetAddr(*tensor);
    if (const auto *list = std::get_if<std::vector<Tensor>>(&operands[i])) addresses[i] = acl::GetAddr(*list);
    if (std::holds_alternative<AbsentTensor>(operands[i])) addresses[i] = {nullptr};  // CANN counts it.
  }
  return addresses;
}

// A kernel's two entry points.
struct AclnnKernel {
  explicit AclnnKernel(const std::string &name) : name(name), plan(Find(name + "GetWorkspaceSize")), run(Find(name)) {}

  static void *Find(const std::string &symbol) {
    void *function = acl::GetOpApiFunc(symbol.c_str());
    if (function == nullptr) {
      MS_LOG(EXCEPTION) << symbol << " is neither in CANN nor in a package of ASCEND_CUSTOM_OPP_PATH.";
    }
    return function;
  }

  void Check(int status) const {
    if (status == 0) return;
    CHECK_AND_THROW_RECOVERABLE_ERROR(name);
    MS_LOG(EXCEPTION) << name << " failed with status " << status << ": " << CALL_ASCEND_API(aclGetRecentErrMsg);
  }

  std::string name;
  void *plan;
  void *run;
};

// One call of a kernel, with all but its tensors' addresses fixed. It owns what it gave to CANN.
class Executor {
 public:
  template <typename Tensor>
  Executor(const AclnnKernel &kernel, const Operands<Tensor> &operands, bool wants_repeats) : kernel_(kernel) {
    DynamicCall plan;
    for (const auto &operand : operands) std::visit([&](const auto &value) { plan.Add(Convert(value)); }, operand);
    plan.Add(&workspace_size_);
    plan.Add(&executor_);
    kernel.Check(plan(kernel.plan));
    is_repeatable_ = wants_repeats && acl::SetExecutorRepeatable(kernel.name, executor_) == 0;
  }

  Executor(const Executor &) = delete;

  ~Executor() {
    const auto destroy = acl::OpApiDefaultResource::GetInstance().release_executor_func();
    if (executor_ != nullptr && destroy) destroy(executor_);
  }

  const std::string &kernel() const { return kernel_.name; }
  bool is_repeatable() const { return is_repeatable_; }
  uint64_t workspace_size() const { return workspace_size_; }

  void Run(const Addresses &addresses, void *workspace, void *stream) {
    for (size_t i = 0, index = 0; is_repeatable_ && i < addresses.size(); ++i) {
      std::visit([&](auto handle) { acl::UpdateAddress(executor_, handle, addresses[i], &index); }, handles_[i].value);
    }
    // CANN frees an executor that cannot be repeated as it runs it.
    acl::aclOpExecutor *executor = is_repeatable_ ? executor_ : std::exchange(executor_, nullptr);
    kernel_.Check(reinterpret_cast<acl::RunApiFunc>(kernel_.run)(workspace, workspace_size_, executor, stream));
  }

  // Of an output whose size depends on the data, once the stream has been waited for.
  ShapeVector ShapeOf(const OpTable &table, size_t output) const {
    size_t operand = table.arguments.size();
    for (size_t i = 0; i < output && i < table.outputs.size(); ++i) operand += table.outputs[i].overwrites < 0;
    if (table.outputs[0].type.is_sequence()) {
      MS_LOG(EXCEPTION) << "For '" << table.name << "', aclnn cannot give a sequence whose shapes depend on the data.";
    }
    return acl::UpdateOutputShape(std::get<acl::aclTensor *>(handles_.at(operand).value));
  }

 private:
  struct Handle {
    Handle() = default;
    Handle(const Handle &) = delete;
    ~Handle() {
      std::visit(
          [](auto handle) {
            if (handle != nullptr) acl::Release(handle);
          },
          value);
    }

    std::variant<void *, acl::aclTensor *, acl::aclTensorList *, acl::aclScalar *, acl::aclIntArray *,
                 acl::aclFloatArray *, acl::aclBoolArray *>
        value;
    std::string text;
  };

  template <typename T>
  auto Convert(const T &value) {
    Handle &handle = handles_.emplace_back();
    const auto keep = [&handle](auto *pointer) { return std::get<decltype(pointer)>(handle.value = pointer); };
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else if constexpr (std::is_same_v<T, AbsentTensor>) {
      return nullptr;
    } else if constexpr (std::is_same_v<T, mindspore::TypeId>) {
      return value == mindspore::kTypeUnknown ? ACL_DT_UNDEFINED : acl::ConvertType(value);
    } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
      return value ? (handle.text = *value).c_str() : nullptr;
    } else if constexpr (std::is_same_v<T, std::vector<float>>) {  // ConvertType logs an error for these if empty.
      return keep(acl::OpApiTensorConverter().CreateFloatArray(value));
    } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
      return keep(acl::OpApiTensorConverter().CreateBoolArray(value));
    } else {
      return keep(acl::ConvertType(value));
    }
  }

  const AclnnKernel &kernel_;
  std::deque<Handle> handles_;  // One for each operand.
  acl::aclOpExecutor *executor_ = nullptr;
  uint64_t workspace_size_ = 0;
  bool is_repeatable_ = false;
};

// The executors of one kernel that were used last. Launches that are still queued share them.
class ExecutorCache {
 public:
  // MS_DEV_RUNTIME_CONF's aclnn_cache_queue_length overrides `capacity`, as it does for built-in ops.
  ExecutorCache(const std::string &kernel, size_t capacity)
      : kernel_(kernel), capacity_(acl::GetCacheCapaticy() < 0 ? capacity : acl::GetCacheCapaticy()) {}

  template <typename Tensor>
  std::shared_ptr<Executor> For(const Operands<Tensor> &operands) {
    const uint64_t hash = capacity_ == 0 ? 0 : Hash(operands);
    if (const auto found = places_.find(hash); found != places_.end()) {
      recent_.splice(recent_.begin(), recent_, found->second);
      return recent_.front().second;
    }
    auto executor = std::make_shared<Executor>(kernel_, operands, hash != 0);
    if (executor->is_repeatable()) {
      places_[hash] = recent_.emplace(recent_.begin(), hash, executor);
      if (recent_.size() > capacity_) {
        places_.erase(recent_.back().first);
        recent_.pop_back();
      }
    }
    return executor;
  }

 private:
  // Zero if the operands are too long for MindSpore's buffer.
  template <typename Tensor>
  static uint64_t Hash(const Operands<Tensor> &operands) {
    acl::g_hash_offset = 0;
    if (mindspore::runtime::RuntimeConf::GetInstance()->IsEnableResLimit()) acl::GatherCoreNumHash();
    for (const auto &operand : operands) {
      acl::GatherHash(static_cast<uint8_t>(operand.index()));
      std::visit([](const auto &value) { Gather(value); }, operand);
    }
    return acl::calc_hash_id();
  }

  // MindSpore gathers contents alone, so ((1, 2), (3,)) and ((1,), (2, 3)) would share an executor.
  template <typename T>
  static void Gather(const T &value) {
    if constexpr (kIsA<T, std::vector>) {
      acl::GatherHash(value.size());
      for (const auto &item : value) acl::GatherHash(item);
    } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
      acl::GatherHash(value ? value->size() + 1 : 0);
      if (value) acl::GatherHash(*value);
    } else if constexpr (std::is_same_v<T, mindspore::ScalarPtr>) {
      acl::GatherHash(value ? value->tid() : 0);
      if (value) acl::GatherHash(value);
    } else if constexpr (!std::is_same_v<T, AbsentTensor>) {
      acl::GatherHash(value);
    }
  }

  using Entries = std::list<std::pair<uint64_t, std::shared_ptr<Executor>>>;

  const AclnnKernel kernel_;
  const size_t capacity_;
  Entries recent_;
  std::unordered_map<uint64_t, Entries::iterator> places_;
};

}  // namespace opgen::internal
