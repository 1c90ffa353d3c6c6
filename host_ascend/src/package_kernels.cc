// Runs an op's host kernel as the aclnn kernel of that op.
#include <dlfcn.h>

#include <list>

#include "host_ascend/src/kernels.h"
#include "opgen/internal/ascend_exports.h"

namespace opgen::host_ascend {
namespace {

using internal::Argument;
using internal::Arguments;
using internal::OpTable;

// Null until the package is imported.
const internal::AscendExports *ExportsOf(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle == nullptr ? nullptr : static_cast<internal::AscendExports *>(dlsym(handle, "kOpgenAscendExports"));
}

// A call as host kernels take it: with contiguous tensors. Strided ones are gathered, and scattered if written.
class HostCall {
 public:
  HostCall(const internal::AscendExports &exports, const OpTable &table, const Values &values) : exports_(exports) {
    auto next = values.begin();
    for (const internal::ArgumentRow &row : table.arguments) {
      is_written_ = row.is_written;
      arguments_.push_back(Convert(*next++));
      // aclnn is given an empty array for None.
      if (row.is_optional && row.type.is_sequence() && arguments_.back().items.empty())
        arguments_.back().is_none = true;
    }
    for (const internal::OutputRow &row : table.outputs) {
      if (row.overwrites >= 0) {
        outputs_.push_back(nullptr);
      } else if (row.type.is_sequence()) {
        outputs_ = std::get<TensorList>(*next++);
      } else {
        outputs_.push_back(std::get<TensorPtr>(*next++));
      }
    }
  }

  // A kernel trusts its outputs to be what its infer function says, so a caller that differs must be stopped.
  Arguments CheckedResults(const OpTable &table) const {
    Arguments results(outputs_.size());
    const auto specs = table.infer ? table.infer(arguments_) : std::vector<TensorSpec>();
    size_t used = 0;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (outputs_[i] == nullptr) continue;
      const TensorSpec given{outputs_[i]->type->dtype, outputs_[i]->shape};
      results[i] = internal::OutputFor(used < specs.size() ? specs[used] : given);
      ++used;
      Require(results[i].spec.dtype == given.dtype && results[i].spec.shape == given.shape,
              "an output is not what the op's infer function gives");
    }
    Require(!table.infer || used == specs.size(), "the op's infer function gives another number of outputs");
    return results;
  }

  void Run(const OpTable &table, Arguments results) {
    is_written_ = true;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (outputs_[i] != nullptr) results[i].data = DataOf(*outputs_[i]);
    }
    for (const Gathered &gathered : gathered_) Copy(gathered.strided, gathered.contiguous);
    table.kernel(arguments_, results);
    for (const Gathered &gathered : gathered_) {
      if (gathered.is_written) Copy(gathered.contiguous, gathered.strided);
    }
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (!results[i].bounds.empty()) outputs_[i]->filled = results[i].spec.shape;
    }
  }

 private:
  struct Gathered {
    std::vector<char> memory;
    Tensor strided, contiguous;
    bool is_written;
  };

  void *DataOf(const Tensor &tensor) {
    if (tensor.size() == 0) return nullptr;
    if (tensor.is_contiguous()) return tensor.address(0);
    std::vector<char> memory(tensor.size() * tensor.type->size);
    const Tensor contiguous{tensor.type, tensor.shape, ContiguousStrides(tensor.shape), 0, 0, memory.data()};
    gathered_.push_back({std::move(memory), tensor, contiguous, is_written_});
    return contiguous.storage;
  }

  template <typename T>
  Argument Convert(const T &value) {
    Argument argument;
    if constexpr (std::is_same_v<T, Value>) {
      return std::visit([this](const auto &held) { return this->Convert(held); }, value);
    } else if constexpr (internal::kIsA<T, std::vector>) {
      for (const typename T::value_type &item : value) argument.items.push_back(Convert(item));
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      argument.is_none = true;
    } else if constexpr (std::is_same_v<T, TensorPtr>) {
      argument.spec = {value->type->dtype, value->shape};
      argument.data = DataOf(*value);
    } else if constexpr (std::is_same_v<T, TypedScalar>) {
      argument.scalar = value.Plain();
    } else if constexpr (std::is_same_v<T, const ElementType *>) {
      argument.scalar.value = exports_.type_id(value->dtype);
    } else if constexpr (std::is_same_v<T, std::string>) {
      argument.text = value;
    } else {
      argument.scalar.value = std::conditional_t<std::is_floating_point_v<T>, double, T>(value);
    }
    return argument;
  }

  const internal::AscendExports &exports_;
  bool is_written_ = false;
  Arguments arguments_;
  TensorList outputs_;  // Null for one that overwrites an argument.
  std::list<Gathered> gathered_;
};

}  // namespace

PackageKernel::PackageKernel(const char *kernel, const char *library, const char *op,
                             std::initializer_list<Parameter> parameters) {
  const auto prepare = [library, op](const Values &planned) -> HostFunction {
    const internal::AscendExports *exports = ExportsOf(library);
    const OpTable *table = exports == nullptr ? nullptr : exports->find_op(op);
    if (table == nullptr || table->kernel == nullptr) return nullptr;
    return [exports, table, results = HostCall(*exports, *table, planned).CheckedResults(*table)](
               const Values &values) { HostCall(*exports, *table, values).Run(*table, results); };
  };
  Register(kernel, {parameters, false, prepare});
}

}  // namespace opgen::host_ascend
