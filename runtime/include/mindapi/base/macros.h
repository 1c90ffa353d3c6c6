#pragma once

#define MS_EXPORT __attribute__((visibility("default")))
#define MIND_API MS_EXPORT
#define MS_CORE_API MS_EXPORT
#define OPS_API MS_EXPORT

#define GVAR_DEF(type, name, value) MS_CORE_API inline const type name = value;
