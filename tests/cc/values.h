// Short ways to make the arguments of ops, and to call them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernel/common/pyboost/op_register.h"
#include "opgen/tensor.h"

namespace opgen::testing {

namespace op = mindspore::kernel::pyboost;

using mindspore::kNone;
using mindspore::ValuePtr;
using mindspore::ValuePtrList;
using Tensor = mindspore::tensor::BaseTensorPtr;
using Numbers = std::vector<Number>;

inline constexpr auto kBool = mindspore::kNumberTypeBool;
inline constexpr auto kInt8 = mindspore::kNumberTypeInt8;
inline constexpr auto kInt16 = mindspore::kNumberTypeInt16;
inline constexpr auto kInt32 = mindspore::kNumberTypeInt32;
inline constexpr auto kInt64 = mindspore::kNumberTypeInt64;
inline constexpr auto kUInt8 = mindspore::kNumberTypeUInt8;
inline constexpr auto kFloat16 = mindspore::kNumberTypeFloat16;
inline constexpr auto kBFloat16 = mindspore::kNumberTypeBFloat16;
inline constexpr auto kFloat32 = mindspore::kNumberTypeFloat32;
inline constexpr auto kFloat64 = mindspore::kNumberTypeFloat64;

inline auto Bool(bool value) { return std::make_shared<mindspore::BoolImm>(value); }
inline auto Int(int64_t value) { return std::make_shared<mindspore::Int64Imm>(value); }
inline auto Float(float value) { return std::make_shared<mindspore::FP32Imm>(value); }
inline auto Str(const char *value) { return std::make_shared<mindspore::StringImm>(value); }

inline auto Tuple(const ValuePtrList &values) {
  return std::make_shared<mindspore::ValueTuple>(values);
}

inline auto Ints(const std::vector<int64_t> &values) {
  return mindspore::MakeValue(values)->cast<mindspore::ValueTuplePtr>();
}

inline Tensor Floats(const ShapeVector &shape, const Numbers &values) {
  return MakeTensor(kFloat32, shape, values);
}

// The 2 by 3 matrix of the numbers 1 to 6.
inline Tensor Matrix() { return Floats({2, 3}, {1, 2, 3, 4, 5, 6}); }

inline Tensor View(const Tensor &base, const ShapeVector &shape,
                   const std::vector<int64_t> &strides, size_t offset) {
  const auto layout = std::make_shared<mindspore::TensorStorageInfo>(
      shape, strides, offset, base->shape(), std::vector<int64_t>(), false);
  std::vector<Tensor> views;
  op::PyBoostUtils::CreateOutputTensor(nullptr, base, layout, &views);
  return views.at(0);
}

// Calls op class `Op` through its factory.
template <typename Op, typename... Args>
auto Run(const std::string &device, const Args &...args) {
  return op::OpFactory<Op>::Get().Create(device, mindspore::kDefaultStreamIndex)->Call(args...);
}

}  // namespace opgen::testing
