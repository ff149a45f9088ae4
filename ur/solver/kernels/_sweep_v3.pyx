"""The x86-64-v3 build of the sweep over blocks."""

include "_sweep.pyx"
