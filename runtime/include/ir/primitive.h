#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "ir/value.h"

#pragma GCC visibility push(default)
namespace mindspore {

// Names an op by its class, and carries attributes.
class Primitive final : public Value {
 public:
  using Attributes = std::unordered_map<std::string, ValuePtr>;

  explicit Primitive(const std::string &name);
  Primitive(const Primitive &other);
  ~Primitive() override;

  const std::string &name() const { return name_; }
  std::string ToString() const override;

  Primitive &AddAttr(const std::string &name, const ValuePtr &value);
  void EraseAttr(const std::string &name);
  bool HasAttr(const std::string &name) const;
  // Null if there is no such attribute.
  ValuePtr GetAttr(const std::string &name) const;
  const Attributes &attrs() const { return *attrs_; }

 private:
  std::string name_;
  // Behind a pointer, so that the map is instantiated only where it is used.
  std::unique_ptr<Attributes> attrs_;
};
using PrimitivePtr = std::shared_ptr<Primitive>;

}  // namespace mindspore
#pragma GCC visibility pop
