Blend: aclnnAdd with strides
Larger: aclnnMatmul
ScaleAdd: aclnnScaleAdd with strides
Weighted: aclnnWeighted(terms, bias, out)
