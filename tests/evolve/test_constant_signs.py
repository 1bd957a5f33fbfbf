"""A tuned file never has one sign straight after another."""

from pathlib import Path

import pytest

from evolve.players.constants.selection import select_constants
from evolve.players.constants.source import Source
from evolve.players.python2.conversion import from_python_2


def source_of(expression):
    return Source(Path("mine.py"), f"def score(a, x):\n    return {expression}\n".encode())


def sevens(source, value):
    return {each: value for each in source.numbers(source.tree) if getattr(each, "value", 0) == 7}


def scores(text):
    exec(text, names := {})
    return [names["score"](a, x) for a in (-3, 0.1, 11) for x in (-5, 2, 4)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a + 7", "a - 2.34"),
        ("a + 7 * x", "a - 2.34 * x"),
        ("(a)-7*x/3 + 7", "(a)+2.34*x/3 - 2.34"),
        ("a + 7 * x ** 2", "a - 2.34 * x ** 2"),
        ("(a +  # a - b -\n 7 * x)", "(a -  # a - b -\n 2.34 * x)"),
        ("(a  # +\n - 7 * x)", "(a  # +\n + 2.34 * x)"),
        ("a + 7 ** x", "a + (-2.34) ** x"),
        ("a + 7 * x // 3", "a + (-2.34) * x // 3"),
        ("(a -\n 7 % x)", "(a -\n (-2.34) % x)"),
        ("a - (7 * x)", "a - (-2.34 * x)"),
        ("a - (7 + x)", "a - (-2.34 + x)"),
        ("a + x * 7", "a + x * -2.34"),
        ("5 + 7 * x", "5 + (-2.34) * x"),
    ],
)
def test_a_negative_constant_gives_its_sign_to_the_operator_where_that_is_exact(before, after):
    source = source_of(before)
    edited = source.edited(sevens(source, -2.34))
    assert edited == source_of(after).data
    assert scores(edited) == scores(source_of(before.replace("7", "(-2.34)")).data)


def test_a_file_whose_signs_changed_can_be_tuned_again():
    source = source_of("4 * a + 3 * x - 5 * a * x // 2")
    for _ in range(2):
        constants = select_constants(source, source.tree.body, [])[:3]
        assert [abs(each.start) for each in constants] == [4, 3, 5]
        negated = {each.literals[0]: -each.start for each in constants}
        source = Source(source.path, source.edited(negated))
    assert source.data == source_of("4 * a + 3 * x - (5) * a * x // 2").data


def test_signs_change_in_a_python_2_file_too():
    original = "def score(a, x):\n\tprint a\n\treturn a + 7 * x - 7 / x\n"
    source = Source(Path("mine.py"), from_python_2(original).encode())
    edited = source.edited_in(original.encode(), sevens(source, -2))
    assert edited.decode().endswith("return a - 2 * x - (-2) / x\n")
