# The Ascend kernels that are not called aclnn<Class>, or that are passed other values than the op's own.
ArgmaxExt: aclnnArgMax
Bmm: aclnnBatchMatMul with strides
Concat: aclnnCat
Gelu: aclnnGeluV2(input, int64_t(GeluMode(approximate)), output)
LayerNorm: aclnnLayerNorm(input, aclIntArray(LastAxis(input)), weight, bias, double(eps), output, null, null)
Matmul: aclnnMatmul(input, other, output, cube_math_type) with strides
Select: aclnnSWhere
SumExt: aclnnReduceSum
