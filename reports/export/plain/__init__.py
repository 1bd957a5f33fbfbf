"""An evaluator as one function on the course's own board, for `export --evaluator-only`.

Each course's module has the library's features again, under the same names, as a student might
write them. Its FORM is the function that is exported, with gaps for the weights.
"""
