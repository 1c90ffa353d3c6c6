// Before 2.10, CurrentStream has another header.
#pragma once

#include "utils/stream_guard.h"
