// What a kernel that is known only by its name reads its arguments with, and how it is launched.
#include "opgen/host_kernel.h"

#include <algorithm>

#include "element_type.h"
#include "kernel/aliases.h"
#include "kernel/strides.h"
#include "ops/op_def.h"
#include "storage.h"
#include "table_op.h"
#include "value_cast.h"

namespace opgen {

using mindspore::ValuePtr;
using mindspore::ValuePtrList;
using mindspore::tensor::BaseTensor;

Elements::Elements(const ValuePtr &tensor)
    : Elements(tensor, internal::As<BaseTensor>(tensor, "a tensor")->shape()) {}

Elements::Elements(const ValuePtr &value, const ShapeVector &shape)
    : type_(internal::As<BaseTensor>(value, "a tensor")->data_type()),
      shape_(shape),
      size_(internal::CountElements(shape)) {
  const internal::Argument tensor = internal::ReadArgument(value, /*with_storage=*/true);
  const auto strides = internal::BroadcastStrides(tensor.shape, internal::StridesOf(tensor), shape);
  if (!strides) {
    MS_LOG(EXCEPTION) << "cannot broadcast " << tensor.shape << " to " << shape;
  }
  strides_ = *strides;
  first_ = reinterpret_cast<std::byte *>(tensor.first());
}

std::byte *Elements::Locate(int64_t index) const {
  if (index < 0 || index >= size_) {
    MS_LOG(EXCEPTION) << "element " << index << " is outside the shape " << shape_;
  }
  return first_ + internal::PlaceOf(index, shape_, strides_) *
                      internal::ElementSize(internal::DTypeFromId(type_));
}

Number Elements::operator[](int64_t index) const {
  return internal::LoadNumber(internal::DTypeFromId(type_), Locate(index));
}

void Elements::Set(int64_t index, Number value) {
  internal::StoreNumber(internal::DTypeFromId(type_), value, Locate(index));
}

Number ToNumber(const ValuePtr &scalar) {
  return std::visit([](auto value) { return Number(value); }, internal::ReadScalar(scalar).value);
}

namespace internal {
namespace {

// Of a table's rows, just what the rule about aliases reads.
std::vector<ArgumentRow> RowsOf(const mindspore::ops::OpDef &def) {
  std::vector<ArgumentRow> rows(def.args_.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].name = def.args_[i].arg_name_.c_str();
  }
  for (const auto &output : def.returns_) {
    if (output.inplace_input_index_ >= 0) {
      rows.at(output.inplace_input_index_).is_written = true;
    }
  }
  for (const mindspore::Signature &signature : def.signatures_) {
    rows.at(def.indexes_.at(signature.name)).is_written |=
        signature.rw == mindspore::SignatureEnumRW::kRWWrite;
  }
  return rows;
}

// `value`, with a copy in the place of each tensor that is among `copied`.
ValuePtr WithCopies(const ValuePtr &value, const Argument &argument,
                    const std::vector<const Argument *> &copied) {
  if (const auto tuple = value->cast<mindspore::ValueTuplePtr>()) {
    ValuePtrList items;
    for (size_t i = 0; i < tuple->size(); ++i) {
      items.push_back(WithCopies(tuple->value()[i], argument.items[i], copied));
    }
    return std::make_shared<mindspore::ValueTuple>(std::move(items));
  }
  if (std::count(copied.begin(), copied.end(), &argument) == 0) {
    return value;
  }
  const auto copy = std::make_shared<BaseTensor>(IdOf(argument.dtype), argument.shape);
  AttachStorage(copy.get());
  StorageOf(*copy)->Allocate();
  CopyElements(argument, ReadArgument(copy, /*with_storage=*/true));
  return copy;
}

}  // namespace

void LaunchHostKernel(HostKernel kernel, const std::string &class_name, ValuePtrList args) {
  const mindspore::ops::OpDef *def = mindspore::ops::GetOpDef(class_name);
  const std::vector<ArgumentRow> rows = def != nullptr ? RowsOf(*def) : std::vector<ArgumentRow>();
  const bool writes =
      std::any_of(rows.begin(), rows.end(), [](const ArgumentRow &row) { return row.is_written; });
  if (writes && rows.size() <= args.size()) {
    Arguments arguments;
    for (size_t i = 0; i < rows.size(); ++i) {
      arguments.push_back(ReadArgument(args[i], /*with_storage=*/true));
    }
    try {
      const auto copied = InputsToCopy({rows.data(), rows.size()}, arguments);
      for (size_t i = 0; i < rows.size(); ++i) {
        args[i] = WithCopies(args[i], arguments[i], copied);
      }
    } catch (const std::runtime_error &error) {
      MS_LOG(EXCEPTION) << class_name << ": " << error.what();
    }
  }
  kernel(args);
}

}  // namespace internal
}  // namespace opgen
