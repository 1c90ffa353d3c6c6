// What an infer function knows of a tensor. Include opgen/kernel.h to use it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <vector>

#include "opgen/dtype.h"
#include "opgen/extent.h"

namespace opgen {

// A vector of extents that also takes plain integers, and converts to and from a std::vector<int64_t>.
class Shape : public std::vector<Extent> {
  using Extents = std::vector<Extent>;
  template <typename Iterator>
  using IfIterator = typename std::iterator_traits<Iterator>::iterator_category;

 public:
  using value_type = internal::AnyExtent;  // For std::back_inserter.

  Shape() = default;
  Shape(std::initializer_list<value_type> extents) : Extents(extents.begin(), extents.end()) {}
  Shape(const std::vector<int64_t> &extents) : Shape(extents.begin(), extents.end()) {}
  explicit Shape(size_t rank, value_type extent = 0) : Extents(rank, extent), has_computed_rank_(true) {}
  template <typename Iterator, typename = IfIterator<Iterator>>
  Shape(Iterator first, Iterator last) : Extents(first, last), has_computed_rank_(true) {}

  // It pins every extent.
  operator std::vector<int64_t>() const { return {begin(), end()}; }

  // Without a check, the rank that a graph does not know could lead an infer function out of bounds.
  Extent &operator[](size_t axis) { return at(axis); }
  const Extent &operator[](size_t axis) const { return at(axis); }

  void push_back(value_type extent) { Resized().push_back(extent); }
  void emplace_back(value_type extent) { push_back(extent); }
  void pop_back() { Resized().pop_back(); }
  void clear() { Resized().clear(); }
  void resize(size_t rank, value_type extent = 0) { Resized().resize(rank, extent); }
  void assign(size_t rank, value_type extent) { *this = Shape(rank, extent); }
  void assign(const Shape &extents) { *this = extents; }
  template <typename Iterator, typename = IfIterator<Iterator>>
  void assign(Iterator first, Iterator last) {
    *this = Shape(first, last);
  }
  iterator erase(const_iterator at) { return Resized().erase(at); }
  iterator erase(const_iterator first, const_iterator last) { return Resized().erase(first, last); }
  iterator insert(const_iterator at, value_type extent) { return Resized().insert(at, extent); }
  iterator insert(const_iterator at, size_t count, value_type extent) { return Resized().insert(at, count, extent); }
  iterator insert(const_iterator at, std::initializer_list<value_type> extents) {
    return insert(at, extents.begin(), extents.end());
  }
  template <typename Iterator, typename = IfIterator<Iterator>>
  iterator insert(const_iterator at, Iterator first, Iterator last) {
    const Extents extents(first, last);
    return Resized().insert(at, extents.begin(), extents.end());
  }

  // For runtimes: false if the shape's extents were written out in braces, or it is an input's.
  bool has_computed_rank() const { return has_computed_rank_ || empty(); }
  void set_has_computed_rank(bool value) { has_computed_rank_ = value; }

  friend bool operator==(const Shape &left, const Shape &right) {
    return static_cast<const Extents &>(left) == static_cast<const Extents &>(right);
  }
  friend bool operator!=(const Shape &left, const Shape &right) { return !(left == right); }

 private:
  Extents &Resized() {
    has_computed_rank_ = true;
    return *this;
  }

  bool has_computed_rank_ = false;
};

// What is known of a tensor before its data is.
struct TensorSpec {
  DType dtype;
  Shape shape;

  // The number of elements.
  Extent size() const {
    Extent product = 1;
    for (const Extent &extent : shape) product *= extent;
    return product;
  }
};

}  // namespace opgen
