#include "ops/support/types.h"

namespace mindspore::ops::catalog {

std::vector<TypeId> WideTypes() {
  return {kNumberTypeInt32, kNumberTypeInt64, kNumberTypeFloat32, kNumberTypeFloat64};
}

bool IsFloat(TypeId type) {
  return type == kNumberTypeFloat16 || type == kNumberTypeFloat32 || type == kNumberTypeFloat64;
}

TypeId RequireFloat(TypeId type) {
  if (!IsFloat(type)) {
    MS_LOG(EXCEPTION) << "expected a floating-point tensor, got " << type;
  }
  return type;
}

TypeId CommonType(const InferInfoPtrList &inputs, std::initializer_list<size_t> positions) {
  const TypeId type = inputs[*positions.begin()]->GetType();
  for (const size_t position : positions) {
    if (!inputs[position]->IsNone() && inputs[position]->GetType() != type) {
      MS_LOG(EXCEPTION) << "expected tensors of one type, got " << type << " and "
                        << inputs[position]->GetType();
    }
  }
  return type;
}

void CheckScalarSuits(const InferInfoPtr &scalar, TypeId tensor_type) {
  if (!scalar->IsNone() && IsFloat(scalar->GetType()) && !IsFloat(tensor_type)) {
    MS_LOG(EXCEPTION) << "a float scalar needs a floating-point tensor, got " << tensor_type;
  }
}

}  // namespace mindspore::ops::catalog
