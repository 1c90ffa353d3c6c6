#include "llm_ops/attend.h"

#include <algorithm>
#include <cmath>

#include "common.h"

namespace llm_ops {

TensorSpec AttendInfer(const TensorSpec &query, const TensorSpec &key, const TensorSpec &value,
                       const TensorSpec &positions) {
  RequireHeads(query, positions);
  Require(key.shape.size() == 4 && value.shape == key.shape, "'key' and 'value' must have one shape, of four axes");
  for (int axis : {0, 2, 3}) Require(key.shape[axis] == query.shape[axis], "only the positions of 'key' may differ");
  return query;
}

void AttendKernel(const Input &query, const Input &key, const Input &value, const Input &positions,
                  const Output &out) {
  const int64_t length = query.shape[1], heads = query.shape[2], width = query.shape[3], keys = key.shape[1];
  const int64_t *position_at = PositionsBelow(positions, keys);
  ForFloats(query.dtype, [&](auto zero) {
    using T = decltype(zero);
    const T *all_keys = key.data<T>(), *all_values = value.data<T>();
    ForEachRow(RowsOf(query), keys * width, [&](int64_t row) {
      const T *asked = query.data<T>() + row * width;
      const int64_t batch = row / heads / length, seen = position_at[row / heads % length] + 1;
      const auto start_of = [&](int64_t position) { return ((batch * keys + position) * heads + row % heads) * width; };

      std::vector<Wide<T>> weights(seen);
      for (int64_t at = 0; at < seen; ++at) {
        for (int64_t i = 0; i < width; ++i) weights[at] += asked[i] * all_keys[start_of(at) + i];
      }
      const Wide<T> highest = *std::max_element(weights.begin(), weights.end());
      Wide<T> total = 0;
      for (Wide<T> &weight : weights) total += weight = std::exp((weight - highest) / std::sqrt(width));

      T *result = out.data<T>() + row * width;
      for (int64_t i = 0; i < width; ++i) {
        Wide<T> sum = 0;
        for (int64_t at = 0; at < seen; ++at) sum += weights[at] * all_values[start_of(at) + i];
        result[i] = sum / total;
      }
    });
  });
}

}  // namespace llm_ops
