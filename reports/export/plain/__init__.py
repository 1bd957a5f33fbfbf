"""An evaluator as one function on the user's own board, for `export --evaluator-only`.

A form's plain module has the library's features again, under the same names, as a student might
write them. Its FORM is the function that is exported, with gaps for the weights. For discovered
features it has PLANES, and VIEW: the board, from a program's `rows` or `board`, and the two sides.
If the sides face each other, AHEAD is a line that sets `ahead` to 1 or -1.
"""
