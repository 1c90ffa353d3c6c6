// Before 2.10, no other header of the Ascend plugin brings in its streams.
#pragma once

#include_next "opgen/release/ascend.h"

#include "plugin/ascend/res_manager/stream_manager/ascend_stream_manager.h"
