// MindSpore's LAUNCH_ACLNN needs this header. The one here needs nothing from it.
#pragma once
