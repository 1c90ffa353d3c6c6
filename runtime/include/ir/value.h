#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "mindapi/base/macros.h"
#include "utils/log_adapter.h"

#pragma GCC visibility push(default)
namespace mindspore {

// Anything that can be an argument of an op.
class Value : public std::enable_shared_from_this<Value> {
 public:
  virtual ~Value();
  virtual std::string ToString() const = 0;

  template <typename T>
  bool isa() const {
    return dynamic_cast<const T *>(this) != nullptr;
  }

  // Null if this is of another type.
  template <typename Ptr>
  Ptr cast() {
    return std::dynamic_pointer_cast<typename Ptr::element_type>(shared_from_this());
  }
};
using ValuePtr = std::shared_ptr<Value>;
using ValuePtrList = std::vector<ValuePtr>;

class None final : public Value {
 public:
  static const ValuePtr &Instance();
  std::string ToString() const override;
};
inline const ValuePtr &kNone = None::Instance();

class Scalar : public Value {};
using ScalarPtr = std::shared_ptr<Scalar>;

class BoolImm final : public Scalar {
 public:
  explicit BoolImm(bool value) : value_(value) {}
  bool value() const { return value_; }
  std::string ToString() const override;

 private:
  bool value_;
};
using BoolImmPtr = std::shared_ptr<BoolImm>;

class Int64Imm final : public Scalar {
 public:
  explicit Int64Imm(int64_t value) : value_(value) {}
  int64_t value() const { return value_; }
  std::string ToString() const override;

 private:
  int64_t value_;
};
using Int64ImmPtr = std::shared_ptr<Int64Imm>;

class FP32Imm final : public Scalar {
 public:
  explicit FP32Imm(float value) : value_(value) {}
  float value() const { return value_; }
  std::string ToString() const override;

 private:
  float value_;
};
using FP32ImmPtr = std::shared_ptr<FP32Imm>;

class FP64Imm final : public Scalar {
 public:
  explicit FP64Imm(double value) : value_(value) {}
  double value() const { return value_; }
  std::string ToString() const override;

 private:
  double value_;
};
using FP64ImmPtr = std::shared_ptr<FP64Imm>;

class StringImm final : public Value {
 public:
  explicit StringImm(std::string value);
  const std::string &value() const { return value_; }
  std::string ToString() const override;

 private:
  std::string value_;
};
using StringImmPtr = std::shared_ptr<StringImm>;

class ValueTuple final : public Value {
 public:
  explicit ValueTuple(ValuePtrList elements);
  ~ValueTuple() override;
  const ValuePtrList &value() const { return elements_; }
  size_t size() const { return elements_.size(); }
  std::string ToString() const override;

 private:
  ValuePtrList elements_;
};
using ValueTuplePtr = std::shared_ptr<ValueTuple>;

ValuePtr MakeValue(bool value);
ValuePtr MakeValue(int64_t value);
ValuePtr MakeValue(float value);
ValuePtr MakeValue(double value);
ValuePtr MakeValue(const char *value);
ValuePtr MakeValue(const std::string &value);
ValuePtr MakeValue(const std::vector<bool> &values);
ValuePtr MakeValue(const std::vector<int64_t> &values);
ValuePtr MakeValue(const std::vector<uint8_t> &flags);  // As aclnn is handed booleans.
ValuePtr MakeValue(const std::vector<float> &values);

// Throws unless `value` holds a T. T is bool, int64_t, float, std::string, BaseTensorPtr, a
// std::vector of one of them, or double.
template <typename T>
T GetValue(const ValuePtr &value);

}  // namespace mindspore
#pragma GCC visibility pop
