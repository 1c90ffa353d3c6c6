// MindSpore 2.10's headers for defining an op.
#pragma once

#include "device_address/device_type.h"
#include "ir/signature.h"
#include "ops/op_def.h"
