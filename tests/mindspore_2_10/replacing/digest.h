// A kernel for any op. What it writes depends on every argument, and on their order.
#pragma once

#include "opgen/kernel.h"

struct Digest {
  template <typename... Arguments>
  explicit Digest(const Arguments &...arguments) {
    (Read(arguments), ...);
    (Write(arguments), ...);
  }

  template <typename Void>
  void Read(const opgen::TensorView<Void> &tensor) {
    Read(tensor.shape);
    Read(static_cast<int>(tensor.dtype));
    if (std::is_const_v<Void>) Mix(tensor.untyped_data(), Bytes(tensor));
  }
  template <typename T>
  void Read(const std::vector<T> &items) {
    for (const T &item : items) Read(item);
  }
  template <typename T>
  void Read(const std::optional<T> &value) {
    value ? Read(*value) : Read(-1);
  }
  void Read(const opgen::Scalar &number) { Read(number.As<double>()); }
  void Read(opgen::DType dtype) { Read(static_cast<int>(dtype)); }
  void Read(double number) { Mix(&number, sizeof number); }

  void Write(const opgen::Output &tensor) {
    auto *bytes = static_cast<unsigned char *>(tensor.untyped_data());
    for (size_t i = 0; i < Bytes(tensor); ++i) bytes[i] = (state_ = state_ * 31 + 7) >> 13 & 1;
  }
  template <typename T>
  void Write(const T &) {}

 private:
  static size_t Bytes(const opgen::TensorSpec &tensor) {
    return tensor.size() * opgen::internal::ElementSize(tensor.dtype);
  }

  void Mix(const void *data, size_t size) {
    for (size_t i = 0; i < size; ++i) state_ = state_ * 131 + static_cast<const unsigned char *>(data)[i];
  }

  uint64_t state_ = 1;
};
