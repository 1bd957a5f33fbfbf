"""What every form's player is built on. This code is copied into exported files.

So it must run on Python 3.8 once its annotations are gone, and its docstrings speak to students.
"""
