// Before 2.9, only the backend takes a plugin of passes.
#pragma once

#include "include/backend/common/custom_pass/custom_pass_plugin.h"
