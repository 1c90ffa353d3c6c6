#include "team/scale.h"

opgen::TensorSpec team::ScaleInfer(const opgen::TensorSpec &input) { return input; }
