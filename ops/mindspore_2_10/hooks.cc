// What ops/views/ and ops/customize/ are for MindSpore 2.4. They share one source, because the
// wheel's headers are slow to compile.
#include "catalog/dense.h"
#include "catalog/pyboost/add.h"
#include "catalog/pyboost/cast.h"
#include "catalog/pyboost/contiguous.h"
#include "catalog/pyboost/dense.h"
#include "catalog/pyboost/matmul.h"
#include "catalog/pyboost/narrow.h"
#include "catalog/pyboost/reshape.h"
#include "catalog/pyboost/split.h"
#include "catalog/pyboost/transpose.h"
#include "ops/support/layouts.h"

namespace mindspore {
namespace {

// What an infer function throws is a ValueError by itself. Here it must be made one.
template <typename Body>
auto RefusingAs(const char *op, const Body &body) {
  try {
    return body();
  } catch (const std::invalid_argument &error) {
    MS_EXCEPTION(ValueError) << "For '" << op << "', " << error.what() << ".";
  }
}

}  // namespace
}  // namespace mindspore

namespace mindspore::ops {
namespace {

catalog::Layout LayoutOf(const tensor::TensorPtr &tensor) {
  const TensorStorageInfoPtr view = tensor->storage_info();
  if (view == nullptr) {
    return catalog::RowMajor(tensor->shape());
  }
  return {view->shape, view->strides, static_cast<int64_t>(view->storage_offset)};
}

// The views that `derive` makes of the tensor's layout: one, or a vector of them.
template <typename Derive, typename... Args>
TensorStorageInfoPtrList ViewsOf(const char *op, Derive derive, const tensor::TensorPtr &tensor,
                                 const Args &...args) {
  const std::vector<catalog::Layout> layouts{
      RefusingAs(op, [&] { return derive(LayoutOf(tensor), args...); })};
  const TensorStorageInfoPtr view = tensor->storage_info();
  const catalog::Layout owner = view ? catalog::Layout{view->ori_shape, view->ori_strides, 0}
                                     : catalog::RowMajor(tensor->shape());
  TensorStorageInfoPtrList infos;
  for (const catalog::Layout &layout : layouts) {
    infos.push_back(std::make_shared<TensorStorageInfo>(layout.shape, layout.strides, layout.offset,
                                                        owner.shape, owner.strides,
                                                        layout.IsContiguous()));
  }
  return infos;
}

}  // namespace

TensorStorageInfoPtrList CatalogNarrowBasicTypeCalc(const tensor::TensorPtr &input,
                                                    const int64_t &dim, const int64_t &start,
                                                    const int64_t &length) {
  return ViewsOf("narrow", catalog::Narrowed, input, dim, start, length);
}

TensorStorageInfoPtrList CatalogReshapeBasicTypeCalc(const tensor::TensorPtr &input,
                                                     const std::vector<int64_t> &shape) {
  return ViewsOf("reshape", catalog::Reshaped, input, shape);
}

TensorStorageInfoPtrList CatalogSplitBasicTypeCalc(const tensor::TensorPtr &input,
                                                   const int64_t &split_size, const int64_t &dim) {
  return ViewsOf("split", catalog::Pieces, input, split_size, dim);
}

TensorStorageInfoPtrList CatalogTransposeBasicTypeCalc(const tensor::TensorPtr &input,
                                                       const std::vector<int64_t> &dims) {
  return ViewsOf("transpose", catalog::Transposed, input, dims);
}

}  // namespace mindspore::ops

namespace mindspore::kernel::pyboost {
namespace {

using device::DeviceType;
using tensor::TensorPtr;

TensorPtr ContiguousOn(DeviceType device, const TensorPtr &input) {
  if (input->is_contiguous()) {
    return input;
  }
  const auto cast = CREATE_PYBOOST_OP(CatalogCast, device);
  return cast->Call(input, std::make_shared<Int64Imm>(input->data_type()));
}

opgen::TensorSpec ShapeOnly(const TensorPtr &tensor) {
  return {opgen::DType::kFloat32, tensor->shape()};
}

TensorPtr DenseOn(DeviceType device, const TensorPtr &input, const TensorPtr &weight,
                  const std::optional<TensorPtr> &bias) {
  // The parts check the dtypes, but would take shapes that Dense refuses.
  RefusingAs("dense", [&] {
    return catalog::DenseInfer(ShapeOnly(input), ShapeOnly(weight),
                               bias ? std::optional(ShapeOnly(*bias)) : std::nullopt);
  });

  const auto transpose = CREATE_PYBOOST_OP(CatalogTranspose, device);
  const auto matmul = CREATE_PYBOOST_OP(CatalogMatmul, device);
  const auto swap_axes = MakeValue(std::vector<int64_t>{1, 0})->cast<ValueTuplePtr>();
  const TensorPtr product = matmul->Call(input, transpose->Call(weight, swap_axes));
  if (!bias.has_value()) {
    return product;
  }
  const auto add = CREATE_PYBOOST_OP(CatalogAdd, device);
  return add->Call(product, *bias, std::make_shared<Int64Imm>(1));
}

}  // namespace

// On Ascend a customize function returns its result. On the CPU it gives it to the op.
TensorPtr ContiguousCustomize(const TensorPtr &input) {
  return ContiguousOn(DeviceType::kAscend, input);
}

void ContiguousCustomize(const std::shared_ptr<OpRunner> &op, const TensorPtr &input) {
  op->set_outputs({ContiguousOn(DeviceType::kCPU, input)});
}

TensorPtr DenseCustomize(const TensorPtr &input, const TensorPtr &weight,
                         const std::optional<TensorPtr> &bias) {
  return DenseOn(DeviceType::kAscend, input, weight, bias);
}

void DenseCustomize(const std::shared_ptr<OpRunner> &op, const TensorPtr &input,
                    const TensorPtr &weight, const std::optional<TensorPtr> &bias) {
  op->set_outputs({DenseOn(DeviceType::kCPU, input, weight, bias)});
}

}  // namespace mindspore::kernel::pyboost
