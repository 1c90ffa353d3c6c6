#pragma once

#include <string>

#pragma GCC visibility push(default)
namespace mindspore::kernel::pyboost {

// Records the ops that a customize function implements on the GPU.
class PyBoostGpuCustomKernel {
 public:
  static PyBoostGpuCustomKernel &GetInstance();
  void Register(const std::string &op_name);
};

struct PyBoostGpuCustomKernelRegistrar {
  explicit PyBoostGpuCustomKernelRegistrar(const std::string &op_name) {
    PyBoostGpuCustomKernel::GetInstance().Register(op_name);
  }
};

}  // namespace mindspore::kernel::pyboost
#pragma GCC visibility pop

#define MS_REG_PYBOOST_GPU_CUSTOM_KERNEL(op)                                 \
  static const ::mindspore::kernel::pyboost::PyBoostGpuCustomKernelRegistrar \
      k##op##GpuCustomRegistration(#op);
