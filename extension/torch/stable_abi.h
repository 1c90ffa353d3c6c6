// The part of PyTorch's stable C interface that the adapter calls, as 2.10 has it and later releases keep it. With
// these declarations a build needs no PyTorch. A test compiles them beside PyTorch's own.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

struct AtenTensorOpaque;
struct DeviceGuardOpaque;
struct StableListOpaque;
struct StringOpaque;
class TorchLibraryOpaque;

#define OPGEN_TORCH_DTYPES(ROW)                                                                                \
  ROW(Bool, bool) ROW(Int8, int8) ROW(Int16, int16) ROW(Int32, int32) ROW(Int64, int64) ROW(UInt8, uint8)      \
  ROW(UInt16, uint16) ROW(UInt32, uint32) ROW(UInt64, uint64) ROW(Float16, float16) ROW(BFloat16, bfloat16)    \
  ROW(Float32, float32) ROW(Float64, float64) ROW(Complex64, complex64) ROW(Complex128, complex128)

#define OPGEN_ROW(ours, theirs) int32_t aoti_torch_dtype_##theirs();
OPGEN_TORCH_DTYPES(OPGEN_ROW)
#undef OPGEN_ROW
int32_t aoti_torch_device_type_cpu();
int32_t aoti_torch_device_type_privateuse1();
int32_t aoti_torch_layout_strided();

// Each of the rest gives 0 if it succeeds.
int32_t aoti_torch_empty_strided(int64_t rank, const int64_t *shape, const int64_t *strides, int32_t dtype,
                                 int32_t device_type, int32_t device_index, AtenTensorOpaque **tensor);
int32_t aoti_torch__reinterpret_tensor(AtenTensorOpaque *base, int64_t rank, const int64_t *shape,
                                       const int64_t *strides, int64_t further_offset, AtenTensorOpaque **view);
int32_t aoti_torch_new_tensor_handle(AtenTensorOpaque *tensor, AtenTensorOpaque **another);
int32_t aoti_torch_copy_(AtenTensorOpaque *to, AtenTensorOpaque *from, int32_t is_non_blocking);
int32_t aoti_torch_delete_tensor_object(AtenTensorOpaque *tensor);
int32_t aoti_torch_get_data_ptr(AtenTensorOpaque *tensor, void **first);
int32_t aoti_torch_get_device_index(AtenTensorOpaque *tensor, int32_t *index);
int32_t aoti_torch_get_device_type(AtenTensorOpaque *tensor, int32_t *type);
int32_t aoti_torch_get_dim(AtenTensorOpaque *tensor, int64_t *rank);
int32_t aoti_torch_get_dtype(AtenTensorOpaque *tensor, int32_t *dtype);
int32_t aoti_torch_get_layout(AtenTensorOpaque *tensor, int32_t *layout);
int32_t aoti_torch_get_sizes(AtenTensorOpaque *tensor, int64_t **shape);
int32_t aoti_torch_get_storage_offset(AtenTensorOpaque *tensor, int64_t *offset);
int32_t aoti_torch_get_storage_size(AtenTensorOpaque *tensor, int64_t *bytes);
int32_t aoti_torch_get_strides(AtenTensorOpaque *tensor, int64_t **strides);
int32_t aoti_torch_is_contiguous(AtenTensorOpaque *tensor, bool *is_contiguous);

int32_t torch_new_list_reserve_size(size_t size, StableListOpaque **list);
int32_t torch_list_size(StableListOpaque *list, size_t *size);
int32_t torch_list_get_item(StableListOpaque *list, size_t index, uint64_t *item);
int32_t torch_list_push_back(StableListOpaque *list, uint64_t item);
int32_t torch_delete_list(StableListOpaque *list);

int32_t torch_string_c_str(StringOpaque *text, const char **characters);
int32_t torch_string_length(StringOpaque *text, size_t *length);
int32_t torch_delete_string(StringOpaque *text);

int32_t aoti_torch_create_device_guard(int32_t device_index, DeviceGuardOpaque **guard);
int32_t aoti_torch_delete_device_guard(DeviceGuardOpaque *guard);

int32_t torch_get_num_threads(uint32_t *count);
int32_t torch_parallel_for(int64_t begin, int64_t end, int64_t grain, void (*body)(int64_t, int64_t, void *),
                           void *context);

int32_t torch_call_dispatcher(const char *op, const char *overload, uint64_t *stack, uint64_t built_for);
int32_t aoti_torch_library_init_impl(const char *space, const char *dispatch_key, const char *file, uint32_t line,
                                     TorchLibraryOpaque **library);
int32_t torch_library_impl(TorchLibraryOpaque *library, const char *op, void (*kernel)(uint64_t *, uint64_t, uint64_t),
                           uint64_t built_for);

}  // extern "C"
