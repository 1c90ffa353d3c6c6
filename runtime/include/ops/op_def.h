#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/signature.h"
#include "ops/ops_func_impl/op_func_impl.h"

#pragma GCC visibility push(default)
namespace mindspore::ops {

enum OP_DTYPE : int64_t {
  DT_BEGIN,
  DT_BOOL,
  DT_INT,
  DT_FLOAT,
  DT_NUMBER,
  DT_TENSOR,
  DT_STR,
  DT_ANY,
  DT_TUPLE_BOOL,
  DT_TUPLE_INT,
  DT_TUPLE_FLOAT,
  DT_TUPLE_NUMBER,
  DT_TUPLE_TENSOR,
  DT_TUPLE_STR,
  DT_TUPLE_ANY,
  DT_LIST_BOOL,
  DT_LIST_INT,
  DT_LIST_FLOAT,
  DT_LIST_NUMBER,
  DT_LIST_TENSOR,
  DT_LIST_STR,
  DT_LIST_ANY,
  DT_TYPE,
  DT_END,
};

// MindSpore's three structs are aggregates, which generated code initialises by position. These
// take the same braces through constructors, so that no op instantiates their containers.
struct OpInputArg {
  OpInputArg(std::string_view name, OP_DTYPE dtype, bool as_init_arg, std::string_view handler,
             std::initializer_list<OP_DTYPE> casts, bool is_optional);
  ~OpInputArg();

  std::string arg_name_;
  OP_DTYPE arg_dtype_;
  bool as_init_arg_;
  std::string arg_handler_;
  std::vector<OP_DTYPE> cast_dtype_;
  bool is_optional_;
};

struct OpOutputArg {
  OpOutputArg(std::string_view name, OP_DTYPE dtype, int64_t inplace_input_index);
  ~OpOutputArg();

  std::string arg_name_;
  OP_DTYPE arg_dtype_;
  int64_t inplace_input_index_;  // -1 unless the output is written into an argument.
};

struct OpDef {
  struct Index {
    const char *name;
    size_t position;
  };

  OpDef(std::string_view name, std::initializer_list<OpInputArg> args,
        std::initializer_list<OpOutputArg> returns, std::initializer_list<Signature> signatures,
        std::initializer_list<Index> indexes, OpFuncImpl &func_impl, bool enable_dispatch,
        bool is_view);
  ~OpDef();

  std::string name_;
  std::vector<OpInputArg> args_;
  std::vector<OpOutputArg> returns_;
  std::vector<Signature> signatures_;
  std::unordered_map<std::string, size_t> indexes_;
  OpFuncImpl &func_impl_;
  bool enable_dispatch_;
  bool is_view_;
};
using OpDefPtr = OpDef *;

// Null if no op has that class name.
OpDefPtr GetOpDef(const std::string &op_name);
// The first definition of a name stays, so registering twice is harmless.
void AddOpDef(std::string_view op_name, OpDefPtr op_def);

struct OpDefRegHelper {
  OpDefRegHelper(std::string_view op_name, OpDefPtr op_def);
};

}  // namespace mindspore::ops
#pragma GCC visibility pop

#define REGISTER_PRIMITIVE_OP_DEF(name, op_def) \
  static const ::mindspore::ops::OpDefRegHelper k##name##OpDefRegistration(#name, op_def);
