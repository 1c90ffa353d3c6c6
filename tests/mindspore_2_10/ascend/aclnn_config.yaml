Blend: aclnnAdd
Larger: aclnnMatmul
