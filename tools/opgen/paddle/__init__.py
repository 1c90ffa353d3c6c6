"""PaddlePaddle: `CacheGradOpSymbolicShape` methods and the table of original attributes."""
