// Runs an infer and a kernel of opgen/kernel.h on this runtime's values, as MindSpore does on its own.
#include "table_op.h"

#include <cstring>
#include <deque>
#include <exception>
#include <utility>

#include "element_type.h"
#include "opgen/internal/table_func_impl.h"
#include "storage.h"
#include "value_cast.h"
#include "view/view_strides_calculator.h"

namespace opgen::internal {
namespace {

using mindspore::ValuePtr;
using mindspore::ValuePtrList;
using mindspore::tensor::BaseTensor;
using mindspore::tensor::BaseTensorPtr;

// A tensor's elements in row-major order: its own memory, or a copy if it is strided.
class DenseData {
 public:
  explicit DenseData(BaseTensorPtr tensor)
      : tensor_(std::move(tensor)), width_(GetElementType(tensor_->data_type()).size) {
    const auto layout = mindspore::ops::GetOldTensorInfo(tensor_);
    std::byte *memory = MemoryOf(*tensor_);
    if (tensor_->DataSize() == 0) {
      return;  // An empty view may start beyond its storage.
    }
    first_ = memory + layout->old_offset * width_;
    if (!mindspore::ops::IsContiguous(layout->old_shape, layout->old_strides)) {
      strides_ = layout->old_strides;
      copy_.resize(tensor_->DataSize() * width_);
      ForEachElement([&](std::byte *dense, std::byte *own) { std::memcpy(dense, own, width_); });
    }
  }

  void *data() { return copy_.empty() ? first_ : copy_.data(); }

  void WriteBack() {
    ForEachElement([&](std::byte *dense, std::byte *own) { std::memcpy(own, dense, width_); });
  }

 private:
  template <typename Visit>
  void ForEachElement(Visit visit) {
    for (size_t place = 0; place < copy_.size(); place += width_) {
      const int64_t offset = OffsetOf(place / width_, tensor_->shape(), strides_);
      visit(&copy_[place], first_ + offset * static_cast<int64_t>(width_));
    }
  }

  BaseTensorPtr tensor_;
  size_t width_;
  std::byte *first_ = nullptr;
  std::vector<int64_t> strides_;
  std::vector<std::byte> copy_;
};

Scalar ScalarOf(const ValuePtr &value) {
  if (As<mindspore::Scalar>(value, "a number")->isa<mindspore::FP32Imm>()) {
    return {double{mindspore::GetValue<float>(value)}};
  }
  if (value->isa<mindspore::BoolImm>()) {
    return {mindspore::GetValue<bool>(value)};
  }
  return {mindspore::GetValue<int64_t>(value)};
}

// `on_tensor` gives the data of each tensor in `value`.
template <typename OnTensor>
Argument Read(const ValuePtr &value, Type type, const OnTensor &on_tensor) {
  Argument argument;
  if (type.is_sequence()) {
    const auto tuple = As<mindspore::ValueTuple>(value, "a tuple");
    for (const ValuePtr &item : tuple->value()) {
      argument.items.push_back(Read(item, {type.element}, on_tensor));
    }
    return argument;
  }
  switch (type.element) {
    case Element::kTensor: {
      const auto tensor = As<BaseTensor>(value, "a tensor");
      argument.spec = {GetElementType(tensor->data_type()).dtype, tensor->shape()};
      argument.data = on_tensor(tensor);
      break;
    }
    case Element::kStr:
      argument.text = mindspore::GetValue<std::string>(value);
      break;
    case Element::kInt:
    case Element::kDType:
      argument.scalar = {mindspore::GetValue<int64_t>(value)};
      break;
    case Element::kFloat:
    case Element::kBool:
    case Element::kNumber:
    case Element::kAny:
      argument.scalar = ScalarOf(value);
  }
  return argument;
}

Argument Absent() {
  Argument argument;
  argument.is_none = true;
  return argument;
}

// The dtype and shape of every output.
std::vector<TensorSpec> Infer(const OpTable &table, const mindspore::ops::InferInfoPtrList &inputs) {
  Arguments arguments;
  for (const ArgumentRow &row : table.arguments) {
    const mindspore::ops::InferInfo &input = *inputs.at(arguments.size());
    const auto no_data = [](const BaseTensorPtr &) { return nullptr; };
    arguments.push_back(row.is_optional && input.IsNone() ? Absent()
                                                          : Read(input.value(), row.type, no_data));
  }
  std::vector<TensorSpec> specs;
  try {
    specs = table.infer(arguments);
  } catch (const std::exception &error) {
    MS_LOG(EXCEPTION) << error.what();  // Whatever its type, as this runtime has one for errors.
  }
  for (size_t i = 0; i < table.outputs.size(); ++i) {
    if (const int overwritten = table.outputs[i].overwrites; overwritten >= 0) {
      specs.insert(specs.begin() + i, arguments[overwritten].spec);
    }
  }
  return specs;
}

// One launch: takes the values of `args` in order, and keeps their data until the kernel returns.
class KernelCall {
 public:
  KernelCall(Convention convention, const ValuePtrList &args)
      : convention_(convention), args_(args) {}

  void Run(const OpTable &table) {
    Arguments arguments;
    for (const ArgumentRow &row : table.arguments) {
      const ValuePtr &value = Next();
      const bool is_absent = row.is_optional && MeansNone(value, row.type);
      arguments.push_back(is_absent ? Absent() : Lend(value, row.type, row.is_written));
    }
    Arguments outputs;
    std::vector<BaseTensorPtr> output_tensors;
    for (const OutputRow &row : table.outputs) {
      if (row.overwrites >= 0) {
        if (convention_ == Convention::kKernelMod) {
          Next();
        }
        outputs.push_back(arguments[row.overwrites]);
        output_tensors.push_back(nullptr);
        continue;
      }
      for (const BaseTensorPtr &tensor : TensorsIn(Next())) {
        outputs.push_back(Lend(tensor, {Element::kTensor}, /*is_written=*/true));
        outputs.back().bounds = DataDependentShape::Bounds(*tensor);
        output_tensors.push_back(tensor);
      }
    }
    if (!table.outputs[0].type.is_sequence() && outputs.size() != table.outputs.size()) {
      MS_LOG(EXCEPTION) << "expected a tensor for each output";
    }
    table.kernel(arguments, outputs);
    for (DenseData &data : written_) {
      data.WriteBack();
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!outputs[i].bounds.empty()) {
        DataDependentShape::Settle(output_tensors[i].get(), outputs[i].spec.shape);
      }
    }
  }

 private:
  const ValuePtr &Next() {
    if (next_ == args_.size()) {
      MS_LOG(EXCEPTION) << "the kernel takes more than the " << next_ << " values of its launch";
    }
    return args_[next_++];
  }

  // A sequence that is launched as a std::vector arrives empty if it is absent.
  bool MeansNone(const ValuePtr &value, Type type) const {
    const auto tuple = value->cast<mindspore::ValueTuplePtr>();
    const bool was_vector = convention_ == Convention::kAclnn || type.element == Element::kTensor;
    return value->isa<mindspore::None>() || (was_vector && tuple != nullptr && tuple->size() == 0);
  }

  Argument Lend(const ValuePtr &value, Type type, bool is_written) {
    std::deque<DenseData> &kept = is_written ? written_ : read_;
    return Read(value, type,
                [&](const BaseTensorPtr &tensor) { return kept.emplace_back(tensor).data(); });
  }

  Convention convention_;
  const ValuePtrList &args_;
  size_t next_ = 0;
  std::deque<DenseData> read_;
  std::deque<DenseData> written_;
};

}  // namespace

MS_EXPORT DType DTypeFromId(int64_t type_id) {
  return GetElementType(static_cast<mindspore::TypeId>(type_id)).dtype;
}

void LaunchTableKernel(const OpTable &table, Convention convention, const ValuePtrList &args) {
  try {
    KernelCall(convention, args).Run(table);
  } catch (const std::exception &error) {
    MS_LOG(EXCEPTION) << table.class_name << ": " << error.what();
  }
}

TableFuncImpl::TableFuncImpl(const OpTable &table) : table_(table) {
  if (table.kernel != nullptr) {
    RegisterTableKernel(table);
  }
}

TableFuncImpl::~TableFuncImpl() = default;

ShapeArray TableFuncImpl::InferShape(const mindspore::PrimitivePtr &,
                                     const mindspore::ops::InferInfoPtrList &inputs) const {
  ShapeArray shapes;
  for (TensorSpec &spec : Infer(table_, inputs)) {
    shapes.push_back(std::move(spec.shape));
  }
  return shapes;
}

std::vector<mindspore::TypeId> TableFuncImpl::InferType(
    const mindspore::PrimitivePtr &, const mindspore::ops::InferInfoPtrList &inputs) const {
  std::vector<mindspore::TypeId> types;
  for (const TensorSpec &spec : Infer(table_, inputs)) {
    types.push_back(GetElementType(spec.dtype).id);
  }
  return types;
}

bool TableFuncImpl::GeneralInferRegistered() const { return true; }

}  // namespace opgen::internal
