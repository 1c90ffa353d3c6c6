#include "kernel/aclnn.h"

#include <dlfcn.h>

#include "kernel/errors.h"
#include "kernel/strides.h"

namespace opgen::internal {
namespace {

constexpr int kUndefinedDataType = -1;

thread_local const AclnnCall *call_in_launch = nullptr;

// The aclFormat that the frameworks give a plain tensor of each rank.
int UsualFormat(size_t rank) {
  constexpr int kNchw = 0, kNd = 2, kNcdhw = 30, kNcl = 47;
  return rank == 3 ? kNcl : rank == 4 ? kNchw : rank == 5 ? kNcdhw : kNd;
}

// The stand-in's entry points are generated for the types that the table assumes.
bool IsOnStandIn(void *function) {
  Dl_info library{};
  const std::unique_ptr<void, int (*)(void *)> handle(
      dladdr(function, &library) ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr, dlclose);
  return handle && dlsym(handle.get(), "OpgenHostKernels") != nullptr;
}

template <typename T>
std::unique_ptr<T[]> Elements(const Argument &sequence) {
  auto elements = std::make_unique<T[]>(sequence.items.size());
  for (size_t i = 0; i < sequence.items.size(); ++i) elements[i] = sequence.items[i].number.As<T>();
  return elements;
}

// Calls `visit(tensor, index)` for each tensor of a call, with CANN's index of its address.
template <typename Visit>
void ForEachAddress(const AclnnCall &call, const Visit &visit) {
  size_t index = 0;
  for (size_t i = 0; i < call.operands().size(); ++i) {
    const AclType type = call.table().aclnn.parameters[i].type;
    const Argument &operand = *call.operands()[i];
    if (type == AclType::kTensor && operand.is_tensor()) visit(operand, index);
    if (type == AclType::kTensor || type == AclType::kScalar) ++index;
    if (type != AclType::kTensorList) continue;
    for (const Argument &item : operand.items) visit(item, index++);
  }
}

constexpr ArgumentRow kCopyArguments[] = {
    {"target", {Element::kTensor}, {}, "", false, false, /*is_written=*/true, Access::kWrite, -1},
    {"source", {Element::kTensor}, {}, "", false, false, /*is_written=*/false, Access::kDefault, -1},
};
constexpr OutputRow kCopyOutputs[] = {{"out", {Element::kTensor}, /*overwrites=*/0}};
constexpr AclnnParameter kCopyParameters[] = {
    {"target", AclType::kTensor, {AclnnValue::Origin::kArgument, 0}},
    {"source", AclType::kTensor, {AclnnValue::Origin::kArgument, 1}},
};

constexpr OpTable CopyTable() {
  OpTable table{};
  table.name = table.class_name = "copy";
  table.arguments = kCopyArguments;
  table.outputs = kCopyOutputs;
  table.aclnn = {"aclnnInplaceCopy", kCopyParameters, TypedCall<const void *, const void *>::Plan,
                 /*takes_strides=*/true};
  return table;
}

}  // namespace

const OpTable kDeviceCopy = CopyTable();

const Arguments *ArgumentsInLaunch(const OpTable &table) {
  return call_in_launch != nullptr && &call_in_launch->table() == &table ? &call_in_launch->arguments() : nullptr;
}

struct AclnnKernel::Functions {
  // A symbol, as whatever pointer it initialises.
  struct Symbol {
    template <typename Pointer>
    operator Pointer *() const {
      return reinterpret_cast<Pointer *>(address);
    }
    void *address;
  };

  Functions(const Cann &cann, const std::string &kernel) : cann(cann), kernel(kernel) {}

  Symbol Find(const std::string &name) const {
    if (void *address = cann.find(name.c_str())) return {address};
    throw std::runtime_error(name + " is neither in CANN nor in a package of ASCEND_CUSTOM_OPP_PATH");
  }

  const Cann cann;
  const std::string kernel;
  void *plan = Find(kernel + "GetWorkspaceSize");
  int (*run)(void *workspace, uint64_t size, void *executor, void *stream) = Find(kernel);

  void *(*create_tensor)(const int64_t *shape, uint64_t rank, int dtype, const int64_t *strides, int64_t offset,
                         int format, const int64_t *storage_shape, uint64_t storage_rank,
                         void *storage) = Find("aclCreateTensor");
  void *(*create_list)(void *const *tensors, uint64_t size) = Find("aclCreateTensorList");
  void *(*create_scalar)(void *value, int dtype) = Find("aclCreateScalar");
  void *(*create_ints)(const int64_t *items, uint64_t size) = Find("aclCreateIntArray");
  void *(*create_floats)(const float *items, uint64_t size) = Find("aclCreateFloatArray");
  void *(*create_bools)(const bool *items, uint64_t size) = Find("aclCreateBoolArray");
  int (*destroy_tensor)(void *) = Find("aclDestroyTensor");
  int (*destroy_list)(void *) = Find("aclDestroyTensorList");  // And its tensors.
  int (*destroy_scalar)(void *) = Find("aclDestroyScalar");
  int (*destroy_ints)(void *) = Find("aclDestroyIntArray");
  int (*destroy_floats)(void *) = Find("aclDestroyFloatArray");
  int (*destroy_bools)(void *) = Find("aclDestroyBoolArray");
  int (*set_repeatable)(void *executor) = Find("aclSetAclOpExecutorRepeatable");
  int (*destroy_executor)(void *) = Find("aclDestroyAclOpExecutor");
  int (*set_address)(void *executor, size_t index, void *tensor, void *storage) = Find("aclSetTensorAddr");
  int (*get_shape)(const void *tensor, int64_t **shape, uint64_t *rank) = Find("aclGetViewShape");
};

AclnnKernel::AclnnKernel(const Cann &cann, const OpTable &table, size_t capacity)
    : cann_(cann), table_(table), capacity_(capacity) {
  Naming(table, [&] {
    functions_ = std::make_unique<Functions>(cann, table.aclnn.kernel);
    if (const char *name = table.aclnn.ambiguous; name != nullptr && !IsOnStandIn(functions_->plan)) {
      throw std::runtime_error(functions_->kernel + " may take '" + name + "' as a float or as a double. Name its " +
                               "header in `aclnn_headers`, or state the type in the aclnn table");
    }
  });
}

AclnnKernel::~AclnnKernel() = default;

void AclnnKernel::Check(int status) const {
  if (status == 0) return;
  const std::string reason = cann_.recent_error(table_.aclnn.kernel);
  throw OpError(OpError::Kind::kRuntime, table_.name,
                functions_->kernel + " failed with status " + std::to_string(status) + ": " + reason);
}

std::shared_ptr<AclnnExecutor> AclnnKernel::Plan(const AclnnCall &call) {
  if (capacity_ == 0 || !call.HasKnownIndexes()) return std::make_shared<AclnnExecutor>(*this, call, false);
  std::string key = call.Key();
  if (const auto found = places_.find(key); found != places_.end()) {
    recent_.splice(recent_.begin(), recent_, found->second);
    return recent_.front().second;
  }
  const auto executor = std::make_shared<AclnnExecutor>(*this, call, true);
  if (!executor->is_repeatable()) return executor;
  recent_.emplace_front(std::move(key), executor);
  places_[recent_.front().first] = recent_.begin();
  if (recent_.size() > capacity_) {
    places_.erase(recent_.back().first);
    recent_.pop_back();
  }
  return executor;
}

AclnnExecutor::AclnnExecutor(const AclnnKernel &kernel, const AclnnCall &call, bool wants_repeats) : kernel_(kernel) {
  const AclnnRow &row = call.table().aclnn;
  std::vector<AclWord> words;
  for (size_t i = 0; i < row.parameters.size(); ++i) words.push_back(Word(row.parameters[i].type, *call.operands()[i]));
  kernel.Check(row.plan(kernel.functions_->plan, words.data(), &workspace_size_, &executor_));
  is_repeatable_ = wants_repeats && kernel.functions_->set_repeatable(executor_) == 0;
}

AclnnExecutor::~AclnnExecutor() {
  if (executor_ == nullptr) return;
  // CANN frees any other executor only by running it.
  if (is_repeatable_ || kernel_.functions_->set_repeatable(executor_) == 0)
    kernel_.functions_->destroy_executor(executor_);
}

void *AclnnExecutor::Keep(void *handle, int (*destroy)(void *)) { return owned_.emplace_back(handle, destroy).get(); }

void *AclnnExecutor::Tensor(const Argument &tensor) {
  const Dims strides = StridesOf(tensor);
  const Dims storage = tensor.storage_shape.empty() ? Dims{tensor.offset + tensor.size()} : tensor.storage_shape;
  return tensors_.emplace_back(kernel_.functions_->create_tensor(
      tensor.shape.data(), tensor.shape.size(), RowOf(tensor.dtype).acl_id, strides.data(), tensor.offset,
      tensor.format.value_or(UsualFormat(tensor.shape.size())), storage.data(), storage.size(), tensor.storage));
}

AclWord AclnnExecutor::Word(AclType type, const Argument &operand) {
  const AclnnKernel::Functions &cann = *kernel_.functions_;
  if (type == AclType::kDataType) {
    return {nullptr, {int64_t{operand.is_none() ? kUndefinedDataType : RowOf(operand.dtype).acl_id}}};
  }
  if (operand.is_none()) return {};
  const size_t size = operand.items.size();
  switch (type) {
    case AclType::kTensor:
      return {Keep(Tensor(operand), cann.destroy_tensor)};
    case AclType::kTensorList:
      for (const Argument &item : operand.items) Tensor(item);
      return {Keep(cann.create_list(tensors_.data() + tensors_.size() - size, size), cann.destroy_list)};
    case AclType::kScalar: {
      const auto create = [&](auto number) {
        return cann.create_scalar(&number, RowOf(kDTypeOf<decltype(number)>).acl_id);
      };
      return {Keep(std::visit(create, operand.number.value), cann.destroy_scalar)};
    }
    case AclType::kIntArray:
      return {Keep(cann.create_ints(Elements<int64_t>(operand).get(), size), cann.destroy_ints)};
    case AclType::kFloatArray:
      return {Keep(cann.create_floats(Elements<float>(operand).get(), size), cann.destroy_floats)};
    case AclType::kBoolArray:
      return {Keep(cann.create_bools(Elements<bool>(operand).get(), size), cann.destroy_bools)};
    case AclType::kString:
      return {texts_.emplace_back(operand.text).c_str()};
    default:
      return {nullptr, operand.number};
  }
}

void AclnnExecutor::Run(const AclnnCall &call, void *workspace, void *stream) {
  const AclnnKernel::Functions &cann = *kernel_.functions_;
  if (is_repeatable_) {
    auto handle = tensors_.begin();
    ForEachAddress(call, [&](const Argument &tensor, size_t index) {
      if (void *moved = *handle++; tensor.size() != 0)
        kernel_.Check(cann.set_address(executor_, index, moved, tensor.storage));
    });
  }
  const struct InLaunch {
    explicit InLaunch(const AclnnCall *call) { call_in_launch = call; }
    ~InLaunch() { call_in_launch = nullptr; }
  } in_launch(&call);
  void *executor = is_repeatable_ ? executor_ : std::exchange(executor_, nullptr);
  kernel_.Check(cann.run(workspace, workspace_size_, executor, stream));
}

Dims AclnnExecutor::ShapeOf(const AclnnCall &call, size_t output) const {
  const void *found = nullptr;
  auto handle = tensors_.begin();
  ForEachAddress(call, [&](const Argument &tensor, size_t) {
    if (const void *next = *handle++; &tensor == &call.outputs()[output]) found = next;
  });
  if (found == nullptr || call.table().returns_sequence()) {
    throw OpError(OpError::Kind::kRuntime, call.table().name,
                  "aclnn gives a shape that depends on the data only for a single tensor that the kernel is passed");
  }
  int64_t *extents = nullptr;
  uint64_t rank = 0;
  kernel_.Check(kernel_.functions_->get_shape(found, &extents, &rank));
  const std::unique_ptr<int64_t[]> owner(extents);
  return {extents, extents + rank};
}

}  // namespace opgen::internal
