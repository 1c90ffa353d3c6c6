#pragma once

#include <string>

#pragma GCC visibility push(default)
namespace mindspore::kernel::pyboost {

// Records the ops that a customize function implements on the CPU.
class PyBoostCpuCustomKernel {
 public:
  static PyBoostCpuCustomKernel &GetInstance();
  void Register(const std::string &op_name);
};

struct PyBoostCpuCustomKernelRegistrar {
  explicit PyBoostCpuCustomKernelRegistrar(const std::string &op_name) {
    PyBoostCpuCustomKernel::GetInstance().Register(op_name);
  }
};

}  // namespace mindspore::kernel::pyboost
#pragma GCC visibility pop

#define MS_REG_PYBOOST_CPU_CUSTOM_KERNEL(op)                                 \
  static const ::mindspore::kernel::pyboost::PyBoostCpuCustomKernelRegistrar \
      k##op##CpuCustomRegistration(#op);
