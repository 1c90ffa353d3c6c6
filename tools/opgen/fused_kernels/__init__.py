"""Fused kernels, as MindSpore's graph compiler describes them: their C++, and their launch metadata."""
