#include "view/split_strides_calc.h"

#include "ops/views/storage_infos.h"

namespace mindspore::ops {

TensorStorageInfoPtrList SplitCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  return catalog::StorageInfos(inputs, [](const catalog::Layout &base, const ValuePtrList &args) {
    return catalog::Pieces(base, GetValue<int64_t>(args[1]), GetValue<int64_t>(args[2]));
  });
}

}  // namespace mindspore::ops
