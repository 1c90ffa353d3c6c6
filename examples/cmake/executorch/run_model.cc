// Runs a model on the vector 0, 1, ... 5, and prints its output and how many kernels are registered.

#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>
#include <executorch/runtime/kernel/operator_registry.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc != 2) return std::fputs("usage: run_model MODEL.pte\n", stderr), 2;
  executorch::extension::Module model(argv[1]);
  const auto outputs = model.forward(executorch::extension::make_tensor_ptr({0.f, 1.f, 2.f, 3.f, 4.f, 5.f}));
  if (!outputs.ok()) return 1;

  const executorch::aten::Tensor& output = outputs->front().toTensor();
  for (ssize_t i = 0; i < output.numel(); ++i) std::printf("%g ", output.const_data_ptr<float>()[i]);
  std::printf("from %zu kernels\n", executorch::runtime::get_registered_kernels().size());
}
