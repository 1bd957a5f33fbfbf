"""Compiling kernels with numba, and keeping the result on disk."""
