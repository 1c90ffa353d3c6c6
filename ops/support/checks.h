// Refusing bad arguments, and the rules about dtypes that several ops share.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "opgen/kernel.h"

namespace catalog {

using opgen::DType;
using opgen::Extent;
using opgen::Input;
using opgen::Output;
using opgen::Scalar;
using opgen::Shape;
using opgen::TensorSpec;

// A piece of an error message. MindSpore's wheel has a std::string of another ABI, so with none in
// its interface one build of this library serves both runtimes.
struct Phrase {
  Phrase(const char *text) : text(text) {}
  Phrase(DType dtype) : text(opgen::NameOf(dtype)) {}
  Phrase(const Shape &shape) : shape(&shape) {}
  Phrase(Extent number) : number(number) {}
  Phrase(int64_t number) : number(number) {}

  const char *text = nullptr;
  const Shape *shape = nullptr;
  Extent number;
};

// Throws std::invalid_argument, which is a ValueError in Python.
[[noreturn]] void Refuse(std::initializer_list<Phrase> message);

bool IsFloat(DType dtype);
void RequireFloat(DType dtype);

void RequireSameType(const TensorSpec &left, const TensorSpec &right);

// `vector` must be absent, or have this dtype and length.
void CheckOptionalVector(const std::optional<TensorSpec> &vector, const char *name, DType dtype,
                         Extent length);

// The dtype of a tensor that is made from `scalar`.
DType TypeOf(const Scalar &scalar);

// Refuses a float `scalar` beside integer tensors, where it would be truncated unnoticed.
void CheckScalarSuits(const Scalar &scalar, DType dtype);

}  // namespace catalog
