#pragma once

#include <string>
#include <string_view>

#include "ir/value.h"

#pragma GCC visibility push(default)
namespace mindspore {

enum SignatureEnumRW { kRWRead, kRWWrite, kRWRef, kRWEmptyDefaultValue, kRWDefault = kRWRead };

enum SignatureEnumKind {
  kKindPositionalKeyword,
  kKindVarPositional,
  kKindKeywordOnly,
  kKindVarKeyword,
  kKindEmptyDefaultValue,
  kKindDefault = kKindPositionalKeyword,
};

// Arguments with the same value form a dtype group.
enum SignatureEnumDType {
  kDType,
  kDType1,
  kDType2,
  kDType3,
  kDType4,
  kDType5,
  kDType6,
  kDType7,
  kDType8,
  kDType9,
  kDTypeEmptyDefaultValue,
};

struct Signature {
  Signature(std::string_view name, SignatureEnumRW rw, SignatureEnumKind kind,
            ValuePtr default_value = nullptr, SignatureEnumDType dtype = kDTypeEmptyDefaultValue);
  ~Signature();

  std::string name;
  SignatureEnumRW rw;
  SignatureEnumKind kind;
  ValuePtr default_value;
  SignatureEnumDType dtype;
};

}  // namespace mindspore
#pragma GCC visibility pop
