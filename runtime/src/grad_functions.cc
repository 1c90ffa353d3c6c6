// The members of the gradient registry that generated code does not define.
#include <utility>

#include "runtime/pynative/op_function/pyboost_grad_functions.h"

namespace mindspore::runtime {

void PyBoostOpExecute::Register(const std::string &op_name, Func func) {
  grad_op_func_map_[op_name] = std::move(func);
}

void PyBoostOpExecute::Register(const char *op_name, void (&func)(OpRunnerInfo *, VectorRef *)) {
  grad_op_func_map_[op_name] = func;
}

void PyBoostOpExecute::RunOpDeprecated(OpRunnerInfo *op_runner_info, VectorRef *) {
  MS_LOG(EXCEPTION) << op_runner_info->prim->name() << " has no PyBoost implementation on "
                    << op_runner_info->device_target
                    << ", and the embedded runtime has no graph backend to fall back to";
}

void PyBoostOpExecute::RunOpInVm(OpRunnerInfo *op_runner_info, VectorRef *) {
  MS_LOG(EXCEPTION) << "cannot interpret " << op_runner_info->prim->name()
                    << ": the embedded runtime has no interpreter";
}

}  // namespace mindspore::runtime
