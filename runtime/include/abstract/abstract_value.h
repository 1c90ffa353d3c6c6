#pragma once

#include <memory>
#include <vector>

namespace mindspore {
namespace abstract {

// Inference here works on values alone, so every abstract is null.
class AbstractBase;
using AbstractBasePtr = std::shared_ptr<AbstractBase>;
using AbstractBasePtrList = std::vector<AbstractBasePtr>;

}  // namespace abstract

using abstract::AbstractBasePtr;
using abstract::AbstractBasePtrList;

}  // namespace mindspore
