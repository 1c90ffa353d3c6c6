#include "ops/views/storage_infos.h"

#include <memory>
#include <stdexcept>

namespace catalog {
namespace {

using mindspore::TensorStorageInfoPtrList;
using mindspore::ValuePtrList;

template <typename Derive>
TensorStorageInfoPtrList Describe(const ValuePtrList &inputs, Derive derive) {
  const auto base = mindspore::ops::GetOldTensorInfo(
      mindspore::GetValue<mindspore::tensor::BaseTensorPtr>(inputs[0]));
  const Layout layout{base->old_shape, base->old_strides, static_cast<int64_t>(base->old_offset)};
  TensorStorageInfoPtrList infos;
  try {
    for (const Layout &view : std::vector<Layout>{derive(layout, inputs)}) {
      infos.push_back(std::make_shared<mindspore::TensorStorageInfo>(
          view.shape, view.strides, view.offset, base->ori_shape, base->ori_strides,
          view.IsContiguous()));
    }
  } catch (const std::invalid_argument &error) {
    MS_LOG(EXCEPTION) << error.what();
  }
  return infos;
}

}  // namespace

TensorStorageInfoPtrList StorageInfos(
    const ValuePtrList &inputs, std::vector<Layout> (*derive)(const Layout &, const ValuePtrList &)) {
  return Describe(inputs, derive);
}

TensorStorageInfoPtrList StorageInfos(const ValuePtrList &inputs,
                                      Layout (*derive)(const Layout &, const ValuePtrList &)) {
  return Describe(inputs, derive);
}

}  // namespace catalog
