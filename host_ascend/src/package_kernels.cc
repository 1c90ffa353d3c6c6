// Runs an op's host kernel as the aclnn kernel of that op.
#include <dlfcn.h>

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

template <typename T>
Argument Read(const T &value) {
  if constexpr (std::is_same_v<T, Value>) {
    return std::visit([](const auto &held) { return Read(held); }, value);
  } else if constexpr (internal::kIsA<T, std::vector>) {
    Arguments items;
    for (const typename T::value_type &item : value) items.push_back(Read(item));
    return Argument::Sequence(std::move(items));
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    return {};
  } else if constexpr (std::is_same_v<T, TensorPtr>) {
    Argument tensor = Argument::Tensor(value->type->dtype, value->shape);
    tensor.strides = value->strides;
    tensor.offset = value->offset;
    tensor.storage = value->storage;
    return tensor;
  } else if constexpr (std::is_same_v<T, TypedScalar>) {
    return Argument::Number(value.Plain());
  } else if constexpr (std::is_same_v<T, const ElementType *>) {
    return {Argument::Kind::kNumber, value->dtype};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Argument::Text(value);
  } else {
    return Argument::Number({std::conditional_t<std::is_floating_point_v<T>, double, T>(value)});
  }
}

// A call as the core takes it.
struct HostCall {
  HostCall(const OpTable &table, const Values &values) {
    auto next = values.begin();
    for (const internal::ArgumentRow &row : table.arguments) {
      const Argument argument = Read(*next++);
      // aclnn is given an empty array for None.
      arguments.push_back(row.is_optional && row.type.is_sequence() && argument.items.empty() ? Argument() : argument);
    }
    for (const internal::OutputRow &row : table.outputs) {
      if (row.overwrites >= 0) {
        outputs.push_back(nullptr);
      } else if (row.type.is_sequence()) {
        outputs = std::get<TensorList>(*next++);
      } else {
        outputs.push_back(std::get<TensorPtr>(*next++));
      }
    }
  }

  // A kernel trusts its outputs to be what its infer function says, so a caller that differs must be stopped.
  Arguments CheckedResults(const internal::AscendExports &exports, const OpTable &table) const {
    Arguments results = table.infer ? exports.infer(table, arguments) : Arguments(outputs.size());
    Require(results.size() == outputs.size(), "the op's infer function gives another number of outputs");
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i] == nullptr) continue;
      if (!table.infer) results[i] = Read(outputs[i]);
      Require(results[i].dtype == outputs[i]->type->dtype && results[i].shape == outputs[i]->shape,
              "an output is not what the op's infer function gives");
    }
    return results;
  }

  void Run(const internal::AscendExports &exports, const OpTable &table, Arguments results) const {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i] == nullptr) continue;
      const internal::Dims bounds = results[i].bounds;
      results[i] = Read(outputs[i]);
      results[i].bounds = bounds;
    }
    exports.launch(table, arguments, results);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!results[i].bounds.empty()) outputs[i]->filled = results[i].shape;
    }
  }

  Arguments arguments;
  TensorList outputs;  // Null for one that overwrites an argument.
};

}  // namespace

PackageKernel::PackageKernel(const char *kernel, const char *library, const char *op,
                             std::initializer_list<Parameter> parameters) {
  const auto prepare = [library, op](const Values &planned) -> HostFunction {
    const internal::AscendExports *exports = ExportsOf(library);
    const OpTable *table = exports == nullptr ? nullptr : exports->find_op(op);
    if (table == nullptr || table->kernel == nullptr) return nullptr;
    return [exports, table, results = HostCall(*table, planned).CheckedResults(*exports, *table)](
               const Values &values) { HostCall(*table, values).Run(*exports, *table, results); };
  };
  Register(kernel, {parameters, false, prepare});
}

}  // namespace opgen::host_ascend
