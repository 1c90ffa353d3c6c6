"""Launch metadata for the fused kernels that MindSpore's graph compiler describes in JSON."""
