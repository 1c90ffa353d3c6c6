// How a kernel gets its two aclnn entry points on the stand-in. Generated files include this and nothing else.
#pragma once

#include <cstdarg>
#include <cstdint>
#include <initializer_list>

#define OPGEN_CANN_API extern "C" __attribute__((visibility("default")))

// Note on registers: one name may stand for several signatures, and a caller may have none of them in mind. So an
// entry point declares every register that can hold an argument, and is variadic for what follows on the stack.
#if defined(__x86_64__)
#define OPGEN_INTEGER_REGISTERS(T) T i0, T i1, T i2, T i3, T i4, T i5
#elif defined(__aarch64__)
#define OPGEN_INTEGER_REGISTERS(T) T i0, T i1, T i2, T i3, T i4, T i5, T i6, T i7
#else
#error "The stand-ins for CANN know the calling conventions of Linux on x86-64 and AArch64."
#endif
#define OPGEN_FLOAT_REGISTERS(T) T f0, T f1, T f2, T f3, T f4, T f5, T f6, T f7

namespace opgen::host_ascend {

// The C type of a parameter.
enum Kind : uint8_t {
  kTensor,
  kTensorList,
  kScalar,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kString,
  kDataType,
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat,
  kDouble,
};

// What a parameter is to the op whose host kernel computes the call.
enum class Role : uint8_t { kOther, kArgument, kOutput };

struct Parameter {
  Kind kind;
  bool is_optional = false;
  Role role = Role::kOther;
  int index = -1;
};

// Says that `kernel` takes `parameters`, and is the Ascend body of a package's op. `library` is the soname of
// the package's Ascend library, which has the op's host kernel if there is one.
//
// A composite kernel is hand-written, as most of CANN's are. Any other is like those of CANN's op generator: it
// refuses strides, and finds a tensor by its index.
struct __attribute__((visibility("default"))) PackageKernel {
  PackageKernel(const char *kernel, const char *library, const char *op, bool is_composite,
                std::initializer_list<Parameter> parameters);
};

// What a caller passed, whatever its types.
struct Frame {
  std::initializer_list<uint64_t> integers;
  std::initializer_list<double> floats;
  va_list *stack;
  const void *caller;
};

// Both give a status or throw, as StatusOf says.
__attribute__((visibility("default"))) int Plan(const char *kernel, const Frame &frame);
__attribute__((visibility("default"))) int Run(const char *kernel, void *workspace, uint64_t size, void *executor);

}  // namespace opgen::host_ascend

#define OPGEN_ACLNN_ENTRY(kernel)                                                                                      \
  OPGEN_CANN_API int kernel##GetWorkspaceSize(OPGEN_INTEGER_REGISTERS(uint64_t), OPGEN_FLOAT_REGISTERS(double), ...) { \
    va_list stack;                                                                                                     \
    va_start(stack, f7);                                                                                               \
    const int status = opgen::host_ascend::Plan(                                                                       \
        #kernel, {{OPGEN_INTEGER_REGISTERS()}, {OPGEN_FLOAT_REGISTERS()}, &stack, __builtin_return_address(0)});       \
    va_end(stack);                                                                                                     \
    return status;                                                                                                     \
  }                                                                                                                    \
  OPGEN_CANN_API int kernel(void *workspace, uint64_t size, void *executor, void *) {                                  \
    return opgen::host_ascend::Run(#kernel, workspace, size, executor);                                                \
  }
