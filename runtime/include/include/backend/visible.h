#pragma once

#include "mindapi/base/macros.h"

#define BACKEND_EXPORT MS_EXPORT
