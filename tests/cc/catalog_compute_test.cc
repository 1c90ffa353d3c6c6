// The catalog's ops that compute their outputs.
#include <cmath>

#include "kernel/common/pyboost/auto_generate/add.h"
#include "kernel/common/pyboost/auto_generate/argmax_ext.h"
#include "kernel/common/pyboost/auto_generate/bmm.h"
#include "kernel/common/pyboost/auto_generate/cast.h"
#include "kernel/common/pyboost/auto_generate/clamp.h"
#include "kernel/common/pyboost/auto_generate/concat.h"
#include "kernel/common/pyboost/auto_generate/dense.h"
#include "kernel/common/pyboost/auto_generate/full.h"
#include "kernel/common/pyboost/auto_generate/gelu.h"
#include "kernel/common/pyboost/auto_generate/layer_norm.h"
#include "kernel/common/pyboost/auto_generate/matmul.h"
#include "kernel/common/pyboost/auto_generate/max_dim.h"
#include "kernel/common/pyboost/auto_generate/mul.h"
#include "kernel/common/pyboost/auto_generate/relu.h"
#include "kernel/common/pyboost/auto_generate/select.h"
#include "kernel/common/pyboost/auto_generate/softmax.h"
#include "kernel/common/pyboost/auto_generate/sum_ext.h"
#include "kernel/common/pyboost/auto_generate/unstack.h"
#include "tests/cc/check.h"
#include "tests/cc/values.h"

namespace opgen::testing {
namespace {

using std::nullopt;

TEST_ON_EACH_DEVICE(Add) {
  CHECK_TENSOR(Run<op::Add>(device, Matrix(), Floats({3}, {10, 20, 30}), Float(0.5)),
               Floats({2, 3}, {6, 12, 18, 9, 15, 21}));
  CHECK_TENSOR(Run<op::Add>(device, Floats({0, 1}, {}), Floats({2}, {1, 2}), Int(1)),
               Floats({0, 2}, {}));
  const Tensor large = MakeTensor(kInt64, {}, {int64_t{1} << 60});
  const Tensor one = MakeTensor(kInt64, {}, {1});
  CHECK_TENSOR(Run<op::Add>(device, large, one, Int(3)),
               MakeTensor(kInt64, {}, {(int64_t{1} << 60) + 3}));

  CHECK_THROWS(Run<op::Add>(device, Matrix(), Floats({2}, {1, 2}), Int(1)),
               "Add: cannot broadcast [2, 3] with [2]");
  CHECK_THROWS(Run<op::Add>(device, Matrix(), one, Int(1)), "float32 and int64");
  CHECK_THROWS(Run<op::Add>(device, one, one, Float(0.5)), "needs a floating-point tensor");
  CHECK_THROWS(Run<op::Add>(device, one, nullptr, Int(1)), "argument 1 is null");
}

TEST_ON_EACH_DEVICE(Mul) {
  CHECK_TENSOR(Run<op::Mul>(device, Floats({2, 1}, {1, -1}), Floats({3}, {1, 2, 3})),
               Floats({2, 3}, {1, 2, 3, -1, -2, -3}));
}

TEST_ON_EACH_DEVICE(Relu) {
  CHECK_TENSOR(Run<op::Relu>(device, Floats({4}, {-1, 0, 2.5, NAN})),
               Floats({4}, {0, 0, 2.5, NAN}));
}

TEST_ON_EACH_DEVICE(Gelu) {
  const Tensor x = Floats({3}, {-1, 0, 2});
  CHECK_TENSOR(Run<op::Gelu>(device, x, Str("none")), Floats({3}, {-0.158655, 0, 1.954500}));
  CHECK_TENSOR(Run<op::Gelu>(device, x, Str("tanh")), Floats({3}, {-0.158808, 0, 1.954598}));
  CHECK_THROWS(Run<op::Gelu>(device, x, Str("fast")), "got 'fast'");
  CHECK_THROWS(Run<op::Gelu>(device, MakeTensor(kInt32, {}, {1}), Str("none")), "got int32");
}

TEST_ON_EACH_DEVICE(Clamp) {
  const Tensor x = Floats({4}, {-2, 0.5, 3, NAN});
  CHECK_TENSOR(Run<op::Clamp>(device, x, Int(0), Float(1.5)), Floats({4}, {0, 0.5, 1.5, NAN}));
  CHECK_TENSOR(Run<op::Clamp>(device, x, nullopt, Int(1)), Floats({4}, {-2, 0.5, 1, NAN}));
  CHECK_TENSOR(Run<op::Clamp>(device, x, Int(1), nullopt), Floats({4}, {1, 1, 3, NAN}));
}

TEST_ON_EACH_DEVICE(Select) {
  const Tensor condition = MakeTensor(kBool, {3}, {true, false, true});
  CHECK_TENSOR(Run<op::Select>(device, condition, Matrix(), Floats({}, {0})),
               Floats({2, 3}, {1, 0, 3, 4, 0, 6}));
  CHECK_THROWS(Run<op::Select>(device, Matrix(), Matrix(), Matrix()), "must be a bool tensor");
}

TEST_ON_EACH_DEVICE(Cast) {
  const Tensor x = Floats({3}, {-1.75, 0, 0.5});
  CHECK_TENSOR(Run<op::Cast>(device, x, Int(kInt8)), MakeTensor(kInt8, {3}, {-1, 0, 0}));
  CHECK_TENSOR(Run<op::Cast>(device, x, Int(kBool)), MakeTensor(kBool, {3}, {1, 0, 1}));
  CHECK_THROWS(Run<op::Cast>(device, x, Int(7)), "TypeId(7)");
}

TEST_ON_EACH_DEVICE(Matmul) {
  const Tensor other = Floats({3, 2}, {1, 0, 0, 1, 1, -1});
  CHECK_TENSOR(Run<op::Matmul>(device, Matrix(), other), Floats({2, 2}, {4, -1, 10, -1}));
  CHECK_TENSOR(Run<op::Matmul>(device, Floats({3}, {1, 2, 3}), other), Floats({2}, {4, -1}));
  CHECK_TENSOR(Run<op::Matmul>(device, Floats({1, 0}, {}), Floats({0, 2}, {})),
               Floats({1, 2}, {0, 0}));
  CHECK_THROWS(Run<op::Matmul>(device, Matrix(), Matrix()), "got [2, 3] and [2, 3]");
}

TEST_ON_EACH_DEVICE(Bmm) {
  const Tensor left = Floats({2, 1, 2}, {1, 2, 3, 4});
  const Tensor right = Floats({2, 2, 2}, {1, 0, 0, 1, 0, 2, 2, 0});
  CHECK_TENSOR(Run<op::Bmm>(device, left, right), Floats({2, 1, 2}, {1, 2, 8, 6}));
  CHECK_THROWS(Run<op::Bmm>(device, left, left), "[b, m, k] and [b, k, n]");
}

TEST_ON_EACH_DEVICE(Dense) {
  const Tensor weight = Floats({2, 3}, {1, 0, 1, 0, 1, -1});
  CHECK_TENSOR(Run<op::Dense>(device, Matrix(), weight, nullopt), Floats({2, 2}, {4, -1, 10, -1}));
  CHECK_TENSOR(Run<op::Dense>(device, Matrix(), weight, Floats({2}, {1, 10})),
               Floats({2, 2}, {5, 9, 11, 9}));
  CHECK_THROWS(Run<op::Dense>(device, Matrix(), weight, Floats({1}, {1})),
               "Dense: bias must have the shape [2]");
}

TEST_ON_EACH_DEVICE(SumExt) {
  const auto sum = [&](const auto &...args) { return Run<op::SumExt>(device, args...); };
  CHECK_TENSOR(sum(Matrix(), nullopt, Bool(false), nullopt), Floats({}, {21}));
  CHECK_TENSOR(sum(Matrix(), Ints({}), Bool(true), nullopt), Floats({1, 1}, {21}));
  CHECK_TENSOR(sum(Matrix(), Ints({-1}), Bool(true), Int(kInt16)),
               MakeTensor(kInt16, {2, 1}, {6, 15}));
  CHECK_TENSOR(sum(MakeTensor(kInt8, {2, 2, 2}, {100, 100, 1, 2, 100, 100, 3, 4}), Ints({0, 2}),
                   Bool(false), nullopt),
               MakeTensor(kInt64, {2}, {400, 10}));
  CHECK_THROWS(sum(Matrix(), Ints({1, -1}), Bool(false), nullopt), "names axis 1 twice");
}

TEST_ON_EACH_DEVICE(ArgmaxExt) {
  const Tensor x = Floats({2, 3}, {1, 9, 9, 4, 5, 10});
  if (device == "Ascend") {
    CHECK_THROWS(Run<op::ArgmaxExt>(device, x, nullopt, Bool(false)), "cannot take None for dim");
  } else {
    CHECK_TENSOR(Run<op::ArgmaxExt>(device, x, nullopt, Bool(false)), MakeTensor(kInt64, {}, {5}));
  }
  CHECK_TENSOR(Run<op::ArgmaxExt>(device, x, Int(1), Bool(true)),
               MakeTensor(kInt64, {2, 1}, {1, 2}));
  CHECK_THROWS(Run<op::ArgmaxExt>(device, Floats({0}, {}), nullopt, Bool(false)), "is empty");
}

TEST_ON_EACH_DEVICE(MaxDim) {
  const Tensor x = Floats({2, 3}, {1, 9, 3, 4, 5, NAN});
  const auto [values, indices] = Run<op::MaxDim>(device, x, Int(0), Bool(false));
  CHECK_TENSOR(values, Floats({3}, {4, 9, NAN}));
  CHECK_TENSOR(indices, MakeTensor(kInt64, {3}, {1, 0, 1}));
  CHECK_THROWS(Run<op::MaxDim>(device, x, Int(2), Bool(false)), "has no axis 2");
}

TEST_ON_EACH_DEVICE(Softmax) {
  const Tensor x = Floats({2, 2}, {1000, 0, 1000, std::log(3.0)});
  CHECK_TENSOR(Run<op::Softmax>(device, x, Int(0)), Floats({2, 2}, {0.5, 0.25, 0.5, 0.75}));
  CHECK_TENSOR(Run<op::Softmax>(device, x, Int(-1)), Floats({2, 2}, {1, 0, 1, 0}));
}

TEST_ON_EACH_DEVICE(LayerNorm) {
  const Tensor x = Floats({2, 2}, {1, 3, 10, 2});
  CHECK_TENSOR(Run<op::LayerNorm>(device, x, nullopt, nullopt, Float(0)),
               Floats({2, 2}, {-1, 1, 1, -1}));
  // The variances are 1 and 16.
  CHECK_TENSOR(Run<op::LayerNorm>(device, x, Floats({2}, {0, 5}), Floats({2}, {7, 0}), Float(9)),
               Floats({2, 2}, {7, 5 / std::sqrt(10.0), 7, -4}));
}

TEST_ON_EACH_DEVICE(Concat) {
  const auto tensors = Tuple({Matrix(), Floats({2, 0}, {}), Floats({2, 1}, {7, 8})});
  CHECK_TENSOR(Run<op::Concat>(device, tensors, Int(-1)), Floats({2, 4}, {1, 2, 3, 7, 4, 5, 6, 8}));
  CHECK_THROWS(Run<op::Concat>(device, tensors, Int(0)), "cannot join [2, 3] and [2, 0]");
  CHECK_THROWS(Run<op::Concat>(device, Tuple({}), Int(0)), "at least one tensor");
}

TEST_ON_EACH_DEVICE(Unstack) {
  const std::vector<Tensor> columns = Run<op::Unstack>(device, Matrix(), Int(1));
  CHECK(columns.size() == 3);
  CHECK_TENSOR(columns[0], Floats({2}, {1, 4}));
  CHECK_TENSOR(columns[2], Floats({2}, {3, 6}));
  CHECK_TENSOR(Run<op::Unstack>(device, Floats({1}, {5}), Int(0)).at(0), Floats({}, {5}));
  CHECK(Run<op::Unstack>(device, Floats({0, 2}, {}), Int(0)).empty());
}

TEST_ON_EACH_DEVICE(Full) {
  CHECK_TENSOR(Run<op::Full>(device, Ints({2}), Float(1.5), nullopt), Floats({2}, {1.5, 1.5}));
  CHECK_TENSOR(Run<op::Full>(device, Ints({}), Int(3), Int(kUInt8)), MakeTensor(kUInt8, {}, {3}));
  CHECK_THROWS(Run<op::Full>(device, Ints({-1}), Int(3), nullopt), "a negative extent");
}

TEST_ON_EACH_DEVICE(NarrowTypesComeBackUnchanged) {
  const Tensor bytes = MakeTensor(kInt8, {2}, {100, -3});
  CHECK_TENSOR(Run<op::Add>(device, bytes, bytes, Int(1)), MakeTensor(kInt8, {2}, {-56, -6}));
  CHECK_TENSOR(Run<op::Concat>(device, Tuple({bytes, bytes}), Int(0)),
               MakeTensor(kInt8, {4}, {100, -3, 100, -3}));
  CHECK_TENSOR(Run<op::Unstack>(device, bytes, Int(0)).at(1), MakeTensor(kInt8, {}, {-3}));

  const auto [value, index] = Run<op::MaxDim>(device, bytes, Int(0), Bool(false));
  CHECK_TENSOR(value, MakeTensor(kInt8, {}, {100}));
  CHECK_TENSOR(index, MakeTensor(kInt64, {}, {0}));

  const Tensor brains = MakeTensor(kBFloat16, {}, {256});
  CHECK_TENSOR(Run<op::Add>(device, brains, MakeTensor(kBFloat16, {}, {1}), Int(3)),
               MakeTensor(kBFloat16, {}, {260}));

  const Tensor halves = MakeTensor(kFloat16, {2}, {1, 3});
  CHECK_TENSOR(Run<op::LayerNorm>(device, halves, nullopt, halves, Float(0)),
               MakeTensor(kFloat16, {2}, {0, 4}));
}

}  // namespace
}  // namespace opgen::testing
