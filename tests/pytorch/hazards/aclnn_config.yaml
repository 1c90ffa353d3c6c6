Mix: aclnnMix(b, a, out, double(times), aclIntArray(lengths)) with strides
