// Runs an op's host kernel as the aclnn kernel of that op.
#include <dlfcn.h>

#include <list>

#include "host_ascend/src/kernels.h"
#include "kernel/aliases.h"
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

// What the aclnn kernel was passed, as the op's arguments. What it was not passed comes from the op's own launch.
Arguments ArgumentsOf(const OpTable &table, const Signature &signature, const Values &values, const Arguments *own) {
  Arguments arguments = own != nullptr ? *own : Arguments(table.arguments.size());
  std::vector<bool> is_known(arguments.size(), own != nullptr);
  for (size_t i = 0; i < values.size(); ++i) {
    if (signature[i].role != Role::kArgument) continue;
    const internal::ArgumentRow &row = table.arguments[signature[i].index];
    const Argument passed = Read(values[i]);
    // MindSpore's own launches pass an empty array for None.
    const bool means_none = own == nullptr && row.is_optional && row.type.is_sequence() && passed.items.empty();
    arguments[signature[i].index] = means_none ? Argument() : passed;
    is_known[signature[i].index] = true;
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    Require(is_known[i],
            std::string("the host kernel needs '") + table.arguments[i].name + "', which it was not passed");
  }
  Require(internal::InputsToCopy(table.arguments, arguments).empty(), "an input overlaps a tensor that is written");
  return arguments;
}

// The tensor of each of the op's outputs. Null for one that the kernel was not passed.
TensorList OutputsOf(const OpTable &table, const Signature &signature, const Values &values) {
  TensorList outputs(table.outputs.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (signature[i].role != Role::kOutput) continue;
    if (table.returns_sequence()) return std::get<TensorList>(values[i]);
    outputs[signature[i].index] = std::get<TensorPtr>(values[i]);
  }
  return outputs;
}

void Compute(const internal::AscendExports &exports, const OpTable &table, const Signature &signature,
             const Values &values) {
  const Arguments arguments = ArgumentsOf(table, signature, values, exports.arguments_in_launch(table));
  const TensorList outputs = OutputsOf(table, signature, values);
  Arguments results = table.infer ? exports.infer(table, arguments) : Arguments(outputs.size());
  Require(results.size() == outputs.size(), "the op's infer function gives another number of outputs");
  std::list<std::vector<char>> discarded;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) {
      if (table.overwritten_by(i) < 0) results[i].storage = discarded.emplace_back(results[i].bytes()).data();
      continue;
    }
    Argument given = Read(outputs[i]);
    // A kernel trusts its outputs to be what its infer function says, so a caller that differs must be stopped.
    Require(!table.infer || (results[i].dtype == given.dtype && results[i].shape == given.shape),
            "an output is not what the op's infer function gives");
    given.bounds = results[i].bounds;
    results[i] = given;
  }
  exports.launch(table, arguments, results);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] != nullptr && !results[i].bounds.empty()) outputs[i]->filled = results[i].shape;
  }
}

}  // namespace

PackageKernel::PackageKernel(const char *kernel, const char *library, const char *op, bool is_composite,
                             std::initializer_list<Parameter> parameters) {
  const auto prepare = [library, op, signature = Signature(parameters)](const Values &) -> HostFunction {
    const internal::AscendExports *exports = ExportsOf(library);
    const OpTable *table = exports == nullptr ? nullptr : exports->find_op(op);
    if (table == nullptr || table->kernel == nullptr) return nullptr;
    return [exports, table, &signature](const Values &values) { Compute(*exports, *table, signature, values); };
  };
  Register(kernel, {parameters, /*is_built_in=*/false, is_composite, prepare});
}

}  // namespace opgen::host_ascend
