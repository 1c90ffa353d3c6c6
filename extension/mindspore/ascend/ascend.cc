// All of a package's generic Ascend code, as one unit: MindSpore's headers are most of the cost of compiling it.
#include "extension/mindspore/ascend/eager_launch.cc"
#include "extension/mindspore/ascend/graph_launch.cc"
#include "extension/mindspore/ascend/sequence_pass.cc"
#include "kernel/aclnn.cc"
#include "kernel/aclnn_call.cc"
#include "opgen/internal/ascend_exports.h"

namespace opgen::internal {

static const AclnnSupport kSupport = {
    RunAclnn,
    [](const Op &op) {
      if (RegisterAclnnGraphKernel(op)) UnfoldSequencesOf(op.table());
    },
};
static const bool kIsInstalled = (aclnn_support = &kSupport);

const AscendExports kOpgenAscendExports = {
    [](const char *name) { return &Op::Named(name).table(); },
    Infer,
    Launch,
    ArgumentsInLaunch,
};

}  // namespace opgen::internal
