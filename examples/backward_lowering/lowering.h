// Prepares the calls of a backward graph for a backend, as MindSpore's eager-mode pass does.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include "ir/primitive.h"

namespace example {

struct Call {
  mindspore::PrimitivePtr primitive;
  mindspore::ValuePtrList inputs;
};

// By device and then by op class: the positions of the inputs that its kernel wants as attributes.
using AttributeTable = std::map<std::string, std::map<std::string, std::set<size_t>>>;

// The attributes in which Lower records its work. Each is set only if that step changed something.
inline constexpr char kMovedInputs[] = "moved_inputs";       // The positions of moved constants.
inline constexpr char kDynInputSizes[] = "dyn_input_sizes";  // Each tuple's length; else -1.

// Leaves a call of an op in the gradient registry alone, since its generated entry takes the inputs
// as they are. For any other:
//  1. Constants (inputs that hold no tensor) move to attributes named after their arguments. The
//     positions come from `table`; for an op it does not list, they are its prim_init arguments.
//     A constant stays an input if the primitive has an attribute of that name already.
//  2. The tuples that remain are flattened, by one level.
// Primitives are shared between calls, so a changed one is a copy.
Call Lower(const Call &call, const std::string &device, const AttributeTable &table = {});

// Undoes Lower, as is needed before taking a higher-order gradient.
Call Restore(const Call &call);

}  // namespace example
