// Rules about element types that several ops share. A broken rule throws.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "ops/ops_func_impl/op_func_impl.h"

namespace mindspore::ops::catalog {

// The types of the arithmetic CPU kernels. Narrower ones take the cast fallback.
std::vector<TypeId> WideTypes();

bool IsFloat(TypeId type);

// Returns `type`, which must be floating-point.
TypeId RequireFloat(TypeId type);

// The one type that the tensors at `positions` must have. Absent ones are passed over.
TypeId CommonType(const InferInfoPtrList &inputs, std::initializer_list<size_t> positions);

// Refuses a float `scalar` beside integer tensors, where it would be truncated unnoticed.
void CheckScalarSuits(const InferInfoPtr &scalar, TypeId tensor_type);

}  // namespace mindspore::ops::catalog
