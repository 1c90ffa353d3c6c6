// The kernels compute in one of two wide types, T: double or int64_t. So each is compiled twice, and
// not once for each dtype.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/support/layouts.h"
#include "ops/support/shapes.h"

namespace catalog {

// Calls `body` with a zero of the wide type that holds every value of `dtype`.
template <typename Body>
void Widen(DType dtype, const Body &body) {
  IsFloat(dtype) ? body(double{}) : body(int64_t{});
}

// The elements in row-major order: all of them, broadcast to `shape`, or those that `view` picks.
template <typename T>
std::vector<T> Read(const Input &input);
template <typename T>
std::vector<T> Read(const Input &input, const Shape &shape);
template <typename T>
std::vector<T> ReadView(const Input &input, const Layout &view);

// An integer dtype takes a double rounded toward zero, and NaN as 0. What does not fit wraps.
template <typename T>
void Write(const std::vector<T> &values, const Output &output);

void CopyView(const Input &input, const Layout &view, const Output &output);

// `sum + left * right`. Integers wrap, where their own operators would be undefined.
double MultiplyAdd(double sum, double left, double right);
int64_t MultiplyAdd(int64_t sum, int64_t left, int64_t right);

// `input + alpha * other`, broadcast to `output`.
void AddScaled(const Input &input, const Input &other, const Scalar &alpha, const Output &output);

// For each lane, the position of its first NaN, or else of its first greatest element.
std::vector<int64_t> PositionsOfMax(const Input &input, const Lanes &lanes);

struct ProductSizes {
  int64_t batches, rows, depth, columns;
};

// Adds to `sums` the products of the matrices of `left` and `right`.
template <typename T>
void AddProducts(const std::vector<T> &left, const std::vector<T> &right, ProductSizes sizes,
                 std::vector<T> *sums);

}  // namespace catalog
