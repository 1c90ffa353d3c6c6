// The calls of libascendcl that MindSpore makes on one device. Memory is the host's, and work runs at once.
#include <cxxabi.h>
#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <thread>

#include "host_ascend/src/handles.h"
#include "opgen/internal/aclnn_entry.h"

// The plugin's static initialisers fill this map, and register GE's operators, which only a GE graph would use.
namespace ge {
struct __attribute__((visibility("default"))) StatusFactory {
  static StatusFactory *Instance();
  std::map<uint32_t, std::string> descriptions;
};

StatusFactory *StatusFactory::Instance() {
  static StatusFactory factory;
  return &factory;
}

class Operator;
class AscendString;
struct __attribute__((visibility("default"))) OperatorCreatorRegister {
  OperatorCreatorRegister(const char *, const std::function<Operator(const AscendString &)> &);
  OperatorCreatorRegister(const std::string &, const std::function<Operator(const std::string &)> &);
};

OperatorCreatorRegister::OperatorCreatorRegister(const char *, const std::function<Operator(const AscendString &)> &) {}
OperatorCreatorRegister::OperatorCreatorRegister(const std::string &,
                                                 const std::function<Operator(const std::string &)> &) {}
}  // namespace ge

namespace opgen::host_ascend {
namespace {

constexpr std::chrono::milliseconds kPollingTime(100);
constexpr size_t kDeviceMemory = size_t{8} << 30;  // Address space: a page costs nothing until it is touched.

// The length of each range that starts at an address.
class Ranges {
 public:
  void Add(void *start, size_t size) {
    const std::lock_guard lock(mutex_);
    sizes_[start] = size;
  }

  size_t Take(const char *call, void *start) {
    const std::lock_guard lock(mutex_);
    const auto range = sizes_.extract(start);
    if (!range) Fail(call, "no allocation starts at that address");
    return range.mapped();
  }

 private:
  std::mutex mutex_;
  std::map<void *, size_t> sizes_;
};

Ranges &allocations = *new Ranges;
Ranges &mappings = *new Ranges;

int Allocate(void **start, size_t size) {
  *start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (*start == MAP_FAILED) return 207001;  // ACL_ERROR_RT_MEMORY_ALLOCATION
  allocations.Add(*start, size);
  return 0;
}

int Free(const char *call, void *start) { return munmap(start, allocations.Take(call, start)); }

template <typename T>
int Give(T *result, T value) {
  *result = value;
  return 0;
}

int Move(const char *call, void *to, size_t room, const void *from, size_t size) {
  if (size > room) Fail(call, "the destination is too small");
  if (size != 0) std::memmove(to, from, size);
  return 0;
}

int Fill(const char *call, void *to, size_t room, int value, size_t size) {
  if (size > room) Fail(call, "the destination is too small");
  if (size != 0) std::memset(to, value, size);
  return 0;
}

}  // namespace

OPGEN_CANN_API int aclrtMalloc(void **start, size_t size) { return Allocate(start, size); }
OPGEN_CANN_API int aclrtMallocAlign32(void **start, size_t size) { return Allocate(start, size); }
OPGEN_CANN_API int aclrtMallocHost(void **start, size_t size) { return Allocate(start, size); }
OPGEN_CANN_API int aclrtReserveMemAddress(void **start, size_t size) { return Allocate(start, size); }
OPGEN_CANN_API int aclrtFree(void *start) { return Free(__func__, start); }
OPGEN_CANN_API int aclrtFreeHost(void *start) { return Free(__func__, start); }
OPGEN_CANN_API int aclrtReleaseMemAddress(void *start) { return Free(__func__, start); }

OPGEN_CANN_API int aclrtMapMem(void *start, size_t size) {
  mappings.Add(start, size);
  return 0;
}
OPGEN_CANN_API int aclrtUnmapMem(void *start) { return madvise(start, mappings.Take(__func__, start), MADV_DONTNEED); }

OPGEN_CANN_API int aclrtMemcpy(void *to, size_t room, const void *from, size_t size) {
  return Move(__func__, to, room, from, size);
}
OPGEN_CANN_API int aclrtMemcpyAsync(void *to, size_t room, const void *from, size_t size) {
  return Move(__func__, to, room, from, size);
}
OPGEN_CANN_API int aclrtMemset(void *to, size_t room, int value, size_t size) {
  return Fill(__func__, to, room, value, size);
}
OPGEN_CANN_API int aclrtMemsetAsync(void *to, size_t room, int value, size_t size) {
  return Fill(__func__, to, room, value, size);
}
OPGEN_CANN_API int aclrtGetMemInfo(int, size_t *available, size_t *total) {
  *total = kDeviceMemory;
  return Give(available, kDeviceMemory);
}

OPGEN_CANN_API const char *aclrtGetSocName() { return "Ascend910B1"; }
OPGEN_CANN_API const char *aclGetRecentErrMsg() { return recent_error.c_str(); }
OPGEN_CANN_API int aclrtGetDeviceCount(uint32_t *count) { return Give(count, 1U); }
OPGEN_CANN_API int aclrtGetDevice(int32_t *device) { return Give(device, 0); }
OPGEN_CANN_API int aclrtSetDevice(int32_t device) {
  if (device != 0) Fail(__func__, "the stand-in has only device 0");
  return 0;
}

OPGEN_CANN_API int aclrtGetCurrentContext(void **context) {
  static void *const kOnly = NewHandle();
  return Give(context, kOnly);
}
OPGEN_CANN_API int aclrtCreateContext(void **context) { return aclrtGetCurrentContext(context); }

// Nothing is ever pending, so streams and events have no state.
OPGEN_CANN_API int aclrtCreateStream(void **stream) { return Give(stream, NewHandle()); }
OPGEN_CANN_API int aclrtCreateStreamWithConfig(void **stream) { return Give(stream, NewHandle()); }
OPGEN_CANN_API int aclrtCreateEvent(void **event) { return Give(event, NewHandle()); }
OPGEN_CANN_API int aclrtCreateEventWithFlag(void **event) { return Give(event, NewHandle()); }
OPGEN_CANN_API int aclrtCreateEventExWithFlag(void **event) { return Give(event, NewHandle()); }
OPGEN_CANN_API int aclrtMallocPhysical(void **memory) { return Give(memory, NewHandle()); }
OPGEN_CANN_API void *aclrtAllocatorCreateDesc() { return NewHandle(); }
OPGEN_CANN_API void *acltdtCreateChannelWithCapacity() { return NewHandle(); }
OPGEN_CANN_API void *acltdtCreateDataset() { return NewHandle(); }
OPGEN_CANN_API int acltdtQueryChannelSize(void *, size_t *size) { return Give(size, size_t{0}); }
OPGEN_CANN_API int aclrtQueryEventStatus(void *, int *status) { return Give(status, 1); }  // Complete.
OPGEN_CANN_API int aclrtStreamQuery(void *, int *status) { return Give(status, 0); }       // Complete.

OPGEN_CANN_API int aclrtLaunchCallback(void (*callback)(void *), void *data) {
  callback(data);
  return 0;
}

// Threads of MindSpore poll these two, for what a device would send.
OPGEN_CANN_API int aclrtProcessReport() {
  std::this_thread::sleep_for(kPollingTime);
  return 107012;  // ACL_ERROR_RT_REPORT_TIMEOUT
}
OPGEN_CANN_API int acltdtReceiveTensor() {
  std::this_thread::sleep_for(kPollingTime);
  return 207013;  // ACL_ERROR_RT_QUEUE_EMPTY
}

// These have nothing to do where all work is done by the time that it is launched.
OPGEN_SUCCEEDS(aclInit)
OPGEN_SUCCEEDS(aclFinalize)
OPGEN_SUCCEEDS(aclrtResetDevice)
OPGEN_SUCCEEDS(aclrtSetCurrentContext)
OPGEN_SUCCEEDS(aclrtDestroyContext)
OPGEN_SUCCEEDS(aclrtCtxSetSysParamOpt)
OPGEN_SUCCEEDS(aclrtSetDeviceSatMode)
OPGEN_SUCCEEDS(aclrtSetExceptionInfoCallback)
OPGEN_SUCCEEDS(aclrtSetOpExecuteTimeOut)
OPGEN_SUCCEEDS(aclrtSetOpWaitTimeout)
OPGEN_SUCCEEDS(aclrtSetStreamFailureMode)
OPGEN_SUCCEEDS(aclrtSubscribeReport)
OPGEN_SUCCEEDS(aclrtFreePhysical)
OPGEN_SUCCEEDS(aclrtDestroyStream)
OPGEN_SUCCEEDS(aclrtDestroyStreamForce)
OPGEN_SUCCEEDS(aclrtDestroyEvent)
OPGEN_SUCCEEDS(aclrtRecordEvent)
OPGEN_SUCCEEDS(aclrtResetEvent)
OPGEN_SUCCEEDS(aclrtStreamWaitEvent)
OPGEN_SUCCEEDS(aclrtSynchronizeDevice)
OPGEN_SUCCEEDS(aclrtSynchronizeDeviceWithTimeout)
OPGEN_SUCCEEDS(aclrtSynchronizeEvent)
OPGEN_SUCCEEDS(aclrtSynchronizeStream)
OPGEN_SUCCEEDS(aclrtSynchronizeStreamWithTimeout)
OPGEN_SUCCEEDS(acltdtDestroyDataset)
OPGEN_SUCCEEDS(acltdtStopChannel)
OPGEN_SUCCEEDS(acltdtDestroyChannel)
OPGEN_SUCCEEDS(HcclSetConfig)

// What the generated stubs call: there is one for every other name that the wheel wants of CANN.
extern "C" [[noreturn]] void OpgenNotModelled(const char *symbol) {
  const std::unique_ptr<char, void (*)(void *)> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  const std::string call = name ? name.get() : symbol;
  Fail(call.substr(0, call.find('(')), "the stand-in does not model this call");
}

}  // namespace opgen::host_ascend
