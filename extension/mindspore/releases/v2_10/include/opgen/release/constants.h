// Include it first. MindSpore's libraries define its thousands of constants, which a unit would otherwise initialise
// again.
#pragma once

#include "mindapi/base/macros.h"

#undef GVAR_DEF
#define GVAR_DEF(type, name, value) MS_CORE_API extern const type name;
