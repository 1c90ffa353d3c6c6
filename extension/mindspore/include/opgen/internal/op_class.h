// What generated PyBoost classes share.
#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "opgen/internal/op.h"
#include "opgen/release/pyboost.h"

namespace opgen::internal {

// A value that the binding has already checked, as a parameter of `Call`.
template <typename T>
T FromValue(const mindspore::ValuePtr &value) {
  if constexpr (kIsA<T, std::optional>) {
    return value->isa<mindspore::None>() ? T() : T(value->cast<typename T::value_type>());
  } else {
    return value->cast<T>();
  }
}

inline mindspore::ValuePtr ToValue(const mindspore::ValuePtr &value) { return value; }
template <typename T>
mindspore::ValuePtr ToValue(const std::optional<T> &value) {
  return value ? mindspore::ValuePtr(*value) : mindspore::kNone;
}

template <typename... Parameters>
mindspore::ValuePtrList ToValues(const Parameters &...parameters) {
  return {ToValue(parameters)...};
}

// What `Call` returns, as a list.
inline Tensors ToTensors(Tensors tensors) { return tensors; }
inline Tensors ToTensors(const mindspore::tensor::TensorPtr &tensor) { return {tensor}; }
template <typename... Pointers>
Tensors ToTensors(const std::tuple<Pointers...> &tensors) {
  return std::apply([](const auto &...tensor) { return Tensors{tensor...}; }, tensors);
}

template <typename Result>
Result FromTensors(const Tensors &tensors) {
  if constexpr (std::is_same_v<Result, Tensors>) {
    return tensors;
  } else if constexpr (kIsA<Result, std::tuple>) {
    Result result;
    std::apply([&, next = size_t{0}](auto &...tensor) mutable { ((tensor = tensors[next++]), ...); }, result);
    return result;
  } else {
    return tensors[0];
  }
}

inline void RequireOutputs(const mindspore::kernel::pyboost::OpRunner &op, size_t count) {
  if (op.outputs().size() != count) {
    MS_LOG(EXCEPTION) << "For '" << op.primitive()->name() << "', the customize function gave " << op.outputs().size()
                      << " outputs, not " << count << ".";
  }
}

// Whatever needs the types of `Call`.
template <typename Base, typename Call = decltype(&Base::Call)>
struct Calls;

template <typename Base, typename Result, typename... Parameters>
struct Calls<Base, Result (Base::*)(const Parameters &...)> {
  // Serves a device for which the op's table is enough, and so no class was compiled.
  class FromTable final : public Base {
   public:
    FromTable(const OpTable &table, const mindspore::PrimitivePtr &primitive, mindspore::device::DeviceType device)
        : Base(primitive, mindspore::runtime::OpRunner::GetDeviceContext(device)), table_(table), device_(device) {}

    Result Call(const Parameters &...parameters) override {
      this->outputs_ = RunTable(table_, device_, ToValues(parameters...));
      return FromTensors<Result>(this->outputs_);
    }

   private:
    const OpTable &table_;
    mindspore::device::DeviceType device_;
  };

  template <mindspore::device::DeviceType kDevice>
  static Tensors Run(const mindspore::ValuePtrList &values) {
    const auto op = mindspore::kernel::pyboost::OpFactory<Base>::Get().Create(kDevice, mindspore::CurrentStream::id());
    return Unpack(*op, values, std::index_sequence_for<Parameters...>());
  }

 private:
  template <size_t... kIndexes>
  static Tensors Unpack(Base &op, [[maybe_unused]] const mindspore::ValuePtrList &values,
                        std::index_sequence<kIndexes...>) {
    return ToTensors(op.Call(FromValue<Parameters>(values[kIndexes])...));
  }
};

template <typename Base, typename Creators>
std::shared_ptr<Base> CreateOp(const OpTable &table, const mindspore::PrimitivePtr &primitive, const Creators &creators,
                               mindspore::device::DeviceType device, uint32_t stream_id) {
  const auto found = creators.find(device);
  const std::shared_ptr<Base> op = found != creators.end()
                                       ? found->second()
                                       : std::make_shared<typename Calls<Base>::FromTable>(table, primitive, device);
  op->set_stream_id(stream_id);
  return op;
}

// Makes Class the op's class for a device, in C++ and for the package's Python.
template <typename Base, typename Class, mindspore::device::DeviceType kDevice>
struct ClassRegistration {
  ClassRegistration(const OpTable &table, const mindspore::PrimitivePtr &primitive) {
    mindspore::kernel::pyboost::OpFactory<Base>::Get().Register(kDevice, [&primitive]() -> std::shared_ptr<Base> {
      return std::make_shared<Class>(primitive, mindspore::runtime::OpRunner::GetDeviceContext(kDevice));
    });
    RegisterRunner(table, kDevice, Calls<Base>::template Run<kDevice>);
  }
};

// Puts Class in the place of the wheel's. `Register` would keep that one.
template <typename Base, typename Class, mindspore::device::DeviceType kDevice>
struct Replacement {
  Replacement(const OpTable &, const mindspore::PrimitivePtr &primitive) {
    auto &creators = mindspore::kernel::pyboost::OpFactory<Base>::Get().op_creator();
    creators[kDevice] = [&primitive]() -> std::shared_ptr<Base> {
      return std::make_shared<Class>(primitive, mindspore::runtime::OpRunner::GetDeviceContext(kDevice));
    };
  }
};

}  // namespace opgen::internal
