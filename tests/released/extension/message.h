#pragma once

inline constexpr char kMessage[] = "'x' must not be a scalar";
