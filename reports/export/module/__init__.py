"""The exported player of a game with no course: a module with `evaluate` and `choose_move`.

`form` chooses its parts and `trial` tries the result. The rest is copied into exported files.
"""
