// The calls of libascendcl that torch_npu makes, and MindSpore does not.
#include <cstring>

#include "host_ascend/src/handles.h"

namespace opgen::host_ascend {
namespace {

const bool is_under_torch_npu = fails_by_status = true;

constexpr char kVersion[] = "8.5.0";
constexpr char kNoJustInTimeCompiling[] = "disable";  // Only then does torch_npu launch aclnn kernels.

template <typename T>
int Answer(T *result, T value) {
  *result = value;
  return 0;
}

int Answer(char *result, const char *text) {
  std::strcpy(result, text);
  return 0;
}

}  // namespace

OPGEN_CANN_API size_t aclGetCompileoptSize(int) { return sizeof kNoJustInTimeCompiling; }
OPGEN_CANN_API int aclGetCompileopt(int, char *value) { return Answer(value, kNoJustInTimeCompiling); }
OPGEN_CANN_API int aclsysGetCANNVersion(int, char *version) { return Answer(version, kVersion); }
OPGEN_CANN_API int aclsysGetVersionStr(char *, char *version) { return Answer(version, kVersion); }
OPGEN_CANN_API int aclGetCannAttribute(int, int *is_supported) { return Answer(is_supported, 1); }
OPGEN_CANN_API int aclrtGetSysParamOpt(int, int64_t *value) { return Answer(value, int64_t{0}); }
OPGEN_CANN_API int aclmdlRICaptureGetInfo(void *, int *is_capturing) { return Answer(is_capturing, 0); }

// It reads these back for its report of an op that could not be compiled.
OPGEN_CANN_API int aclGetTensorDescType(void *tensor) {
  const ElementType *type = Handles<Tensor>::Live().Get(__func__, tensor).type;
  return type ? type->acl_id : -1;
}
OPGEN_CANN_API int aclGetTensorDescFormat(void *tensor) { return Handles<Tensor>::Live().Get(__func__, tensor).format; }
OPGEN_CANN_API size_t aclGetTensorDescNumDims(void *tensor) {
  return Handles<Tensor>::Live().Get(__func__, tensor).shape.size();
}
OPGEN_CANN_API int aclGetTensorDescDimV2(void *tensor, size_t axis, int64_t *extent) {
  return Answer(extent, Handles<Tensor>::Live().Get(__func__, tensor).shape.at(axis));
}

OPGEN_SUCCEEDS(aclopSetAttrListBool)
OPGEN_SUCCEEDS(aclopSetAttrListListInt)
OPGEN_SUCCEEDS(aclrtSetSysParamOpt)
OPGEN_SUCCEEDS(aclrtSetOpExecuteTimeOutV2)
OPGEN_SUCCEEDS(aclrtSetStreamOverflowSwitch)
OPGEN_SUCCEEDS(aclAppLog)
OPGEN_SUCCEEDS(MsprofRegisterCallback)

}  // namespace opgen::host_ascend
