#include "tests/released/paddle/caches/members.h"
