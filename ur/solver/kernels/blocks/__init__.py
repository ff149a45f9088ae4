"""The block kernel: fast, with SIMD, for the paths that have one shared lane. layout.h pictures its data."""
