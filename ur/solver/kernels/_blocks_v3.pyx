"""The x86-64-v3 build of the block kernel."""

include "_blocks.pyx"
