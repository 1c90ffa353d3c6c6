"""Compiles a fused kernel's description to C++.

reader, operations   description -> typed graph (graph.py), with every shape and dtype checked
passes               graph -> program, by a list of passes, which call on these:
  fusion, stage      graph -> stages, each one expression over one set of loops
  tiling, sweeps     stage -> loop nest (nest.py), whose innermost loop is contiguous
  products           a large matrix product -> loop nest over blocks
  choices            what a tuning file may change
emit, listing        program -> C++, through templates/fused-kernels/, or what `dump` prints
"""
