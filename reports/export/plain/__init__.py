"""An evaluator as one function on the user's own board, for `export --evaluator-only`.

A form's plain module has the library's features again, under the same names, as a student might
write them. Its FORM is the function that is exported, with gaps for the weights. Its DIALECT is how
a write-up puts a discovered feature on the course's board.
"""
