// Between MindSpore's values and errors and the core's.
#pragma once

#include "kernel/call.h"
#include "opgen/internal/op.h"
#include "opgen/release/runtime.h"

namespace opgen::internal {

// MindSpore spells its dtypes as our table does.
#define OPGEN_ROW(name, ...) mindspore::kNumberType##name,
inline constexpr mindspore::TypeId kTypeIds[] = {OPGEN_DTYPES(OPGEN_ROW)};
#undef OPGEN_ROW

inline mindspore::TypeId IdOf(DType dtype) { return kTypeIds[static_cast<size_t>(dtype)]; }

inline DType DTypeFromId(int64_t id) {
  for (const DTypeRow &row : kDTypes) {
    if (IdOf(row.dtype) == id) return row.dtype;
  }
  throw TypeError("extensions do not support the dtype with the id " + std::to_string(id));
}

// Empty for any other value, such as one that a graph does not know yet.
inline std::optional<Scalar> NumberIn(const mindspore::ValuePtr &value) {
  if (value == nullptr) return std::nullopt;
  if (const auto *flag = value->cast_ptr<mindspore::BoolImm>()) return Scalar{flag->value()};
  if (const auto *integer = value->cast_ptr<mindspore::Int64Imm>()) return Scalar{integer->value()};
  if (const auto *integer = value->cast_ptr<mindspore::Int32Imm>()) return Scalar{int64_t{integer->value()}};
  if (const auto *real = value->cast_ptr<mindspore::FP32Imm>()) return Scalar{release::WholeValue(*real)};
  if (const auto *real = value->cast_ptr<mindspore::FP64Imm>()) return Scalar{real->value()};
  return std::nullopt;
}

// Calls `body`, and throws what the core refuses as the exception that MindSpore passes on to Python.
template <typename Body>
auto Raising(const OpTable &table, const Body &body) {
  try {
    return body();
  } catch (const TypeError &error) {
    MS_EXCEPTION(mindspore::TypeError) << OpError(OpError::Kind::kType, table.name, error.what()).what();
  } catch (const OpError &error) {
    if (error.kind() == OpError::Kind::kType) MS_EXCEPTION(mindspore::TypeError) << error.what();
    if (error.kind() == OpError::Kind::kValue) MS_EXCEPTION(mindspore::ValueError) << error.what();
    MS_LOG(EXCEPTION) << error.what();
  }
}

}  // namespace opgen::internal
