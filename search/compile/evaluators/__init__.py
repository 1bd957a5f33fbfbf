"""A user's evaluator as machine code, with its weights as data so that tuning compiles nothing.

This runs in the evaluator's process, and imports numba only once it is to compile.
"""
