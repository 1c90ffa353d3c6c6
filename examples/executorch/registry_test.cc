// Finds the generated wrappers in the real runtime's registry, as loading a model does, and calls them.

#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "examples/executorch/last_kernel.h"

#define CHECK(...) ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))

namespace {

using namespace executorch::aten;
using namespace executorch::runtime;

// A vector, or with two dimensions a single row.
template <typename T>
struct Buffer {
  Buffer(ScalarType dtype, std::vector<T> elements, std::vector<DimOrderType> order = {0})
      : data(elements), dim_order(order), sizes(order.size(), 1), strides(order.size(), 1) {
    sizes.back() = static_cast<SizesType>(data.size());
    impl.emplace(dtype, order.size(), sizes.data(), data.data(), dim_order.data(), strides.data());
    value = Tensor(&*impl);
  }

  std::vector<T> data;
  std::vector<DimOrderType> dim_order;
  std::vector<SizesType> sizes;
  std::vector<StridesType> strides;
  std::optional<TensorImpl> impl;
  EValue value;
};

// `stack` holds the arguments and then the return slot. Every tensor in it is part of the key.
Error Call(const char* op, std::vector<EValue*> stack) {
  std::vector<TensorMeta> key;
  for (EValue* value : stack) {
    if (!value->isTensor()) continue;
    const auto order = value->toTensor().dim_order();
    key.emplace_back(value->toTensor().scalar_type(), Span(const_cast<DimOrderType*>(order.data()), order.size()));
  }
  const auto function = get_op_function_from_registry(op, {key.data(), key.size()});
  if (!function.ok()) return function.error();
  KernelRuntimeContext context;
  (*function)(context, {stack.data(), stack.size()});
  return context.failure_state();
}

template <typename T>
bool ScalesWith(std::string_view kernel, ScalarType dtype, std::vector<DimOrderType> order) {
  Buffer<T> x(dtype, {1, 2, 4}, order), out(dtype, {0, 0, 0}, order);
  EValue factor(int64_t{3});
  CHECK(Call("demo::scale.out", {&x.value, &factor, &out.value, &out.value}) == Error::Ok);
  CHECK(out.data == std::vector<T>{3, 6, 12});
  return demo::last_kernel == kernel;
}

void FindsKernelsByDtypeAndDimOrder() {
  CHECK(ScalesWith<float>("scale_vector", ScalarType::Float, {0}));
  CHECK(ScalesWith<double>("scale_vector", ScalarType::Double, {0}));
  CHECK(ScalesWith<Half>("scale_half", ScalarType::Half, {0}));
  CHECK(ScalesWith<float>("scale_transposed", ScalarType::Float, {1, 0}));
}

void FallsBackToTheDefault() {
  CHECK(ScalesWith<float>("scale_any", ScalarType::Float, {0, 1}));
  CHECK(ScalesWith<int64_t>("scale_any", ScalarType::Long, {0}));
}

void FillsSeveralOutputs() {
  Buffer<float> x(ScalarType::Float, {9, 2, 7, 5}), value(ScalarType::Float, {0});
  Buffer<int64_t> index(ScalarType::Long, {-1});
  EValue none, start(int64_t{1}), slot;  // In a model the slot is a list, which is no part of the key either.
  CHECK(Call("demo::best.out", {&x.value, &none, &value.value, &index.value, &slot}) == Error::Ok);
  CHECK(value.data[0] == 9 && index.data[0] == 0);
  CHECK(Call("demo::best.out", {&x.value, &start, &value.value, &index.value, &slot}) == Error::Ok);
  CHECK(value.data[0] == 7 && index.data[0] == 2);
  CHECK(Call("demo::best.out", {&x.value, &none, &index.value, &value.value, &slot}) == Error::OperatorMissing);
}

void StoresAResultInTheReturnSlot() {
  Buffer<float> x(ScalarType::Float, {9, 2, 7, 5});
  EValue limit(4.5), slot;
  CHECK(Call("demo::count_above", {&x.value, &limit, &slot}) == Error::Ok);
  CHECK(slot.toInt() == 3);
  CHECK(Call("demo::count_above", {&x.value, &limit}) == Error::InvalidProgram);
}

}  // namespace

int main() {
  runtime_init();
  FindsKernelsByDtypeAndDimOrder();
  FallsBackToTheDefault();
  FillsSeveralOutputs();
  StoresAResultInTheReturnSlot();
}
