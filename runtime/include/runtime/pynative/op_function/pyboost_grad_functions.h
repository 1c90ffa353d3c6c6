#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "include/common/visible.h"
#include "ir/value.h"
#include "kernel/common/pyboost/pyboost_utils.h"
#include "runtime/pynative/op_runner.h"

#pragma GCC visibility push(default)
namespace mindspore {

using VectorRef = ValuePtrList;

namespace runtime {

using Func = std::function<void(OpRunnerInfo *, VectorRef *)>;

// MindSpore erases the type of a registered function; here there is only one.
using FuncObject = Func;

template <typename T>
T FuncCast(const FuncObject &object) {
  return object;
}

// The registry through which a backward pass runs ops by name.
class PyBoostOpExecute {
 public:
  // Generated code defines these four.
  static COMMON_EXPORT PyBoostOpExecute &GetInstance();
  COMMON_EXPORT bool IsPyBoostOpRegistered(const std::string &op_name);
  COMMON_EXPORT void Execute(OpRunnerInfo *op_runner_info, VectorRef *op_outputs);
  COMMON_EXPORT void RunPyBoostCall(OpRunnerInfo *op_runner_info, VectorRef *op_outputs);

  void Register(const std::string &op_name, Func func);
  // What generated code passes, without the cost of instantiating a Func.
  void Register(const char *op_name, void (&func)(OpRunnerInfo *, VectorRef *));

  // MindSpore falls back to its graph backend or its interpreter. There is neither here, so this
  // and RunOpInVm throw.
  void RunOpDeprecated(OpRunnerInfo *op_runner_info, VectorRef *op_outputs);

 private:
  void RunOpInVm(OpRunnerInfo *op_runner_info, VectorRef *op_outputs);

  std::unordered_map<std::string, FuncObject> grad_op_func_map_;
};

struct PyBoostGradOpRegistrar {
  template <typename Name, typename Function>
  PyBoostGradOpRegistrar(const Name &op_name, Function &&func) {
    PyBoostOpExecute::GetInstance().Register(op_name, func);
  }
};

}  // namespace runtime
}  // namespace mindspore
#pragma GCC visibility pop

#define MS_REG_PYBOOST_GRAD_OP(name, func) \
  static const ::mindspore::runtime::PyBoostGradOpRegistrar k##name##GradRegistration(#name, func);
