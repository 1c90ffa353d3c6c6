#include "view/reshape_strides_calc.h"

#include "ops/views/storage_infos.h"

namespace mindspore::ops {

TensorStorageInfoPtrList ReshapeCalc(const PrimitivePtr &, const ValuePtrList &inputs) {
  return catalog::StorageInfos(inputs, [](const catalog::Layout &base, const ValuePtrList &args) {
    return catalog::Reshaped(base, GetValue<ShapeVector>(args[1]));
  });
}

}  // namespace mindspore::ops
