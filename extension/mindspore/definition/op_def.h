// An op's table as MindSpore's OpDef.
#pragma once

#include <algorithm>

#include "opgen/internal/op.h"

namespace opgen::internal {

inline mindspore::ops::OP_DTYPE OpDTypeOf(Type type) {
  using namespace mindspore::ops;
  // A row for each Container, and a column for each Element.
  constexpr OP_DTYPE kTypes[][8] = {
      {DT_TENSOR, DT_INT, DT_INT, DT_FLOAT, DT_BOOL, DT_STR, DT_NUMBER, DT_ANY},
      {DT_TUPLE_TENSOR, DT_TUPLE_INT, DT_TUPLE_INT, DT_TUPLE_FLOAT, DT_TUPLE_BOOL, DT_TUPLE_STR, DT_TUPLE_NUMBER,
       DT_TUPLE_ANY},
      {DT_LIST_TENSOR, DT_LIST_INT, DT_LIST_INT, DT_LIST_FLOAT, DT_LIST_BOOL, DT_LIST_STR, DT_LIST_NUMBER, DT_LIST_ANY},
  };
  return kTypes[static_cast<size_t>(type.container)][static_cast<size_t>(type.element)];
}

inline mindspore::Signature SignatureOf(const ArgumentRow &row) {
  namespace ms = mindspore;
  // In the order of Access.
  constexpr ms::SignatureEnumRW kAccesses[] = {ms::kRWDefault, ms::kRWRead, ms::kRWWrite, ms::kRWRef};
  const auto group = row.dtype_group < 0 ? ms::kDTypeEmptyDefaultValue
                                         : static_cast<ms::SignatureEnumDType>(ms::kDType + row.dtype_group);
  return {row.name, kAccesses[static_cast<size_t>(row.access)], ms::kKindPositionalKeyword, nullptr, group};
}

// A graph casts a tensor to an int or a number, but to a float only through a handler.
inline std::string HandlerOf(const OpTable &table, const ArgumentRow &row) {
  const auto is = [](Type type, Element element) { return !type.is_sequence() && type.element == element; };
  const bool takes_tensor =
      std::any_of(row.casts.begin(), row.casts.end(), [&](Type cast) { return is(cast, Element::kTensor); });
  const bool needs_one = table.is_enabled && *row.handler == '\0' && is(row.type, Element::kFloat) && takes_tensor;
  return needs_one ? "_scalar_tensor_to_float" : row.handler;
}

inline mindspore::ops::OpDef MakeOpDef(const OpTable &table, mindspore::ops::OpFuncImpl &infer) {
  mindspore::ops::OpDef def{table.class_name,   {}, {}, {}, {}, infer, table.is_enabled, table.is_view,
                            table.is_graph_view};
  for (const ArgumentRow &row : table.arguments) {
    def.indexes_[row.name] = def.args_.size();
    def.args_.push_back({row.name, OpDTypeOf(row.type), row.is_init, HandlerOf(table, row), {}, row.is_optional});
    for (Type cast : row.casts) def.args_.back().cast_dtype_.push_back(OpDTypeOf(cast));
    if (table.has_signature && !row.is_init) def.signatures_.push_back(SignatureOf(row));
  }
  for (const OutputRow &row : table.outputs) def.returns_.push_back({row.name, OpDTypeOf(row.type), row.overwrites});
  return def;
}

}  // namespace opgen::internal
