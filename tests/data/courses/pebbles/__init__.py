"""A toy course, on Konane's rules. Students write `choose(options, side)`, which picks a board."""

from classroom.course import Course

COURSE = Course(
    package=__name__,
    adapter="adapter:PebblesAdapter",
    game="pebbles",
    symbols="BW.",
    sizes=range(4, 9),
    student_file="chooser.py",
    student_parts=("choose",),
    player_marks=("choose",),
    fallback_depth=1,
)
