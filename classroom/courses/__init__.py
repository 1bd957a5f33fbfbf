"""One package for each course. Importing this one makes them known to the layers below."""

from importlib import import_module

from classroom.course import Course
from evolve.players.host.scaffold import SCAFFOLDS, find_scaffold
from reports.export.forms import FORMS

__all__ = ["COURSES", "Course", "add_course", "find_course"]

COURSES: dict[str, Course] = {}


def add_course(package: str) -> None:
    course: Course = import_module(package, __name__).COURSE
    COURSES[course.name] = SCAFFOLDS[course.name] = course
    FORMS[course.name] = FORMS[course.game] = course.form


def find_course(name: str) -> Course:
    """The course with this name, or the one that plays this game."""
    return COURSES[find_scaffold(name).name]


for _package in (".konane", ".othello", ".checkers"):
    add_course(_package)
