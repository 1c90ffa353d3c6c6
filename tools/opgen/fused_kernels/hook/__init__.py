"""`opgen fuse` puts this folder on PYTHONPATH, so it holds nothing but the module that MindSpore imports."""
