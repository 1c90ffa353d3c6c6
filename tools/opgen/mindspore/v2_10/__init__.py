"""The target mindspore-2.10: out-of-tree ops for the MindSpore wheel."""
