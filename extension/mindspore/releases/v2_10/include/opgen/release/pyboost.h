// MindSpore 2.10's headers for a PyBoost class.
#pragma once

#include "include/pynative/utils/pyboost/op_register.h"
#include "include/pynative/utils/pyboost/op_runner.h"
