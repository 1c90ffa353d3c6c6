#pragma once

#include "mindapi/base/macros.h"

#define COMMON_EXPORT MS_EXPORT
