// The catalog's layouts, in the terms of MindSpore 2.4.
#pragma once

#include <vector>

#include "ops/support/layouts.h"
#include "view/view_strides_calculator.h"

namespace catalog {

// The views that `derive` makes of an op's first input, given its layout and all the inputs.
mindspore::TensorStorageInfoPtrList StorageInfos(
    const mindspore::ValuePtrList &inputs,
    std::vector<Layout> (*derive)(const Layout &base, const mindspore::ValuePtrList &inputs));
mindspore::TensorStorageInfoPtrList StorageInfos(
    const mindspore::ValuePtrList &inputs,
    Layout (*derive)(const Layout &base, const mindspore::ValuePtrList &inputs));

}  // namespace catalog
