"""The x86-64-v3 build of the search."""

include "_tree.pyx"
