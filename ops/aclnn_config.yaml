# The Ascend kernels that are not called aclnn<Class>.
ArgmaxExt: aclnnArgMax
Bmm: aclnnBatchMatMul
Concat: aclnnCat
Select: aclnnSWhere
SumExt: aclnnReduceSum
