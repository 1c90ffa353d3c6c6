"""The target mindspore-2.4: PyBoost for a 2.4 source tree, or for the embedded runtime."""
