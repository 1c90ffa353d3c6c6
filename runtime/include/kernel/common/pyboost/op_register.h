#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "kernel/common/pyboost/op_runner.h"
#include "opgen/internal/callable.h"
#include "opgen/internal/device_map.h"

#pragma GCC visibility push(default)
namespace mindspore::kernel::pyboost {

// Makes the implementation of op class T for a device.
template <typename T>
class OpFactory {
 public:
  using OpCreator = opgen::internal::Callable<std::shared_ptr<T>>;

  OpFactory(const OpFactory &) = delete;
  OpFactory &operator=(const OpFactory &) = delete;

  // Generated code defines these two, and instantiates them with each op.
  static OpFactory &Get();
  std::shared_ptr<T> Create(const std::string &device, uint32_t stream_id);

  // The first creator for a device stays, so registering twice is harmless.
  void Register(const std::string &device, OpCreator &&creator) {
    op_creator_.try_emplace(device, std::move(creator));
  }

  bool IsRegistered(const std::string &device) const {
    return op_creator_.find(device) != op_creator_.end();
  }

 private:
  OpFactory() = default;

  opgen::internal::DeviceMap<OpCreator> op_creator_;
};

template <typename T>
struct OpRegister {
  OpRegister(const std::string &device, typename OpFactory<T>::OpCreator &&creator) {
    OpFactory<T>::Get().Register(device, std::move(creator));
  }
};

}  // namespace mindspore::kernel::pyboost
#pragma GCC visibility pop

#define MS_REG_PYBOOST_OP(device, op)                                                    \
  static const ::mindspore::kernel::pyboost::OpRegister<op> k##op##device##Registration( \
      #device, []() -> std::shared_ptr<op> {                                             \
        return std::make_shared<op##device>(                                             \
            ::mindspore::prim::kPrim##op,                                                \
            ::mindspore::runtime::OpRunner::GetDeviceContext(#device));                  \
      });

// Like MindSpore's, this ends in a semicolon: write `auto op = CREATE_PYBOOST_OP(Add, "CPU");`.
#define CREATE_PYBOOST_OP(op, device)                                                      \
  ::mindspore::kernel::pyboost::OpFactory<::mindspore::kernel::pyboost::op>::Get().Create( \
      device, ::mindspore::kernel::pyboost::PyBoostUtils::cur_stream_id());
