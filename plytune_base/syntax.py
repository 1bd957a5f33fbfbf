"""Matching a function that is running with its source."""

import ast


def first_line(function: ast.FunctionDef) -> int:
    """As its code object has it, which is that of any decorator."""
    return min([function.lineno, *(each.lineno for each in function.decorator_list)])
