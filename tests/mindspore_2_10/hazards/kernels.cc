#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "hazard_ops/distinct.h"
#include "hazard_ops/faulty.h"
#include "hazard_ops/pairs.h"
#include "hazard_ops/put.h"
#include "hazard_ops/rows.h"
#include "hazard_ops/scale_.h"
#include "hazard_ops/shaped.h"
#include "hazard_ops/stated.h"
#include "hazard_ops/swap.h"
#include "hazard_ops/threads.h"

using opgen::DType, opgen::Input, opgen::Output, opgen::Require, opgen::Shape, opgen::TensorSpec;

namespace hazard_ops {
namespace {

void Copy(const Input &x, const Output &out) { std::copy_n(x.data<float>(), x.size(), out.data<float>()); }

Shape ShapeBy(const std::string &rule, const Shape &x, const Shape &y, int64_t number) {
  Shape shape;
  if (rule == "product") {
    Require(x.size() == 2 && y.size() == 2 && x[1] == y[0], "the matrices must fit");
    shape = {x[0], y[1]};
  } else if (rule == "joined") {
    Require(x.size() == 2 && y.size() == 2 && x[1] == y[1], "the rows must fit");
    shape = {x[0] + y[0], x[1]};
  } else if (rule == "window") {
    shape = {std::min(x[0], number), x[1]};
  } else if (rule == "blocks") {
    shape = {(x[0] + number - 1) / number, number};
  } else if (rule == "squeezed") {
    std::copy_if(x.begin(), x.end(), std::back_inserter(shape), [](int64_t extent) { return extent != 1; });
  } else if (rule == "pinned") {
    Require(x[0] == y[0] && x[1] == y[1] && x[2] % 7 == 0, "'x' must start with the shape of 'y'");
    shape = {x[2] / 7, y[0]};
  } else if (rule == "counted") {
    shape = {number, x[1]};
  } else if (rule == "copied") {
    const int64_t length = x[0];
    shape = {(length + number - 1) / number};
  } else if (rule == "unlucky") {
    shape = {x[0] == 13 ? 2 : 1, x[1]};
  }
  return shape;
}

}  // namespace

TensorSpec RowsInfer(const TensorSpec &x) {
  Require(x.shape.size() == 2, "'x' must be a matrix");
  return x;
}
void RowsKernel(const Input &x, const Output &out) { Copy(x, out); }

TensorSpec PairsInfer(const TensorSpec &x) {
  const int64_t half = x.shape.back() / 2;
  return {x.dtype, {x.size() / half, half}};
}
void PairsKernel(const Input &x, const Output &out) { Copy(x, out); }

TensorSpec ShapedInfer(const TensorSpec &x, const TensorSpec &y, const std::string &rule, int64_t number) {
  return {x.dtype, ShapeBy(rule, x.shape, y.shape, number)};
}
void ShapedKernel(const Input &, const Input &, const std::string &, int64_t, const Output &out) {
  std::fill_n(out.data<float>(), out.size(), 0);
}

TensorSpec StatedInfer(const TensorSpec &x) { return {x.dtype, ShapeBy("unlucky", x.shape, {}, 0)}; }
TensorSpec StatedInferDynamic(const TensorSpec &x) { return {x.dtype, {opgen::kUnknown, x.shape[1]}}; }
void StatedKernel(const Input &, const Output &out) { std::fill_n(out.data<float>(), out.size(), 0); }

std::tuple<TensorSpec, TensorSpec> DistinctInfer(const TensorSpec &x) {
  return {{x.dtype, {opgen::AtMost(x.size())}}, {DType::kInt64, x.shape}};
}
void DistinctKernel(const Input &x, const Output &values, const Output &indexes) {
  Copy(x, values);
  float *first = values.data<float>(), *last = first + x.size();
  std::sort(first, last);
  last = std::unique(first, last);
  const auto index_of = [&](float value) { return std::lower_bound(first, last, value) - first; };
  std::transform(x.data<float>(), x.data<float>() + x.size(), indexes.data<int64_t>(), index_of);
  values.Shrink({last - first});
}

TensorSpec PutInfer(const TensorSpec &cache, const TensorSpec &key) {
  Require(key.size() <= cache.size(), "'key' must fit into 'cache'");
  return key;
}
void PutKernel(const Output &cache, const Input &key, const Output &out) {
  Copy(key, cache);
  for (int64_t i = 0; i < key.size(); ++i) out.data<float>()[i] = 2 * key.data<float>()[i];
}

void ScaleInPlaceInfer(const TensorSpec &, float) {}
void ScaleInPlaceKernel(const Output &x, float factor) {
  for (int64_t i = 0; i < x.size(); ++i) x.data<float>()[i] *= factor;
}

void SwapInfer(const TensorSpec &a, const TensorSpec &b) { Require(a.shape == b.shape, "the shapes must be equal"); }
void SwapKernel(const Output &a, const Output &b) {
  std::swap_ranges(a.data<float>(), a.data<float>() + a.size(), b.data<float>());
}

TensorSpec FaultyInfer(const TensorSpec &x, const std::string &) { return x; }
TensorSpec FaultyInferDynamic(const TensorSpec &x, const std::string &fault) {
  return fault == "states a wrong shape" ? TensorSpec{x.dtype, {opgen::kUnknown, 4}} : x;
}
void FaultyKernel(const Input &x, const std::string &fault, const Output &out) {
  static std::atomic<int> calls;
  const float *xs = x.data<float>();
  float *result = out.data<float>();
  int64_t size = x.size();
  if (fault == "divides by the size") size = size * size / static_cast<volatile int64_t &>(size);
  for (int64_t i = 0; i < size - (fault == "skips the last"); ++i) {
    result[i] = 2 * xs[i] + (fault == "adds to its output" ? result[i] : 0);
  }
  if (fault == "changes its input") ++*const_cast<float *>(xs);
  if (fault == "writes past the end") result[size] = 0;
  if (fault == "writes before the start") result[-1] = 0;
  if (fault == "reads past the end") result[0] = xs[size];
  if (fault == "is random") result[0] = ++calls;
}

TensorSpec ThreadsInfer(int64_t count, int64_t) { return {DType::kInt64, {count}}; }
void ThreadsKernel(int64_t count, int64_t failing_item, const Output &out) {
  opgen::ParallelFor(count, 1, [&](int64_t begin, int64_t end) {
    Require(failing_item < begin || end <= failing_item, "an item failed");
    usleep(20000);  // So that one thread cannot take every range.
    opgen::ParallelFor(end - begin, 1, [&](int64_t from, int64_t to) {
      std::fill(out.data<int64_t>() + begin + from, out.data<int64_t>() + begin + to, gettid());
    });
  });
}

}  // namespace hazard_ops
