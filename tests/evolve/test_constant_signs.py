"""A tuned file never has one sign straight after another."""

from pathlib import Path

import pytest

from evolve.players.constants.editing import edited
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.selection import select_constants
from evolve.players.constants.source import Source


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
    text = edited(source, sevens(source, -2.34))
    assert text == source_of(after).data
    assert scores(text) == scores(source_of(before.replace("7", "(-2.34)")).data)


def test_a_file_whose_signs_changed_can_be_tuned_again():
    source = source_of("4 * a + 3 * x - 5 * a * x // 2")
    for _ in range(2):
        constants = select_constants(Scoring([source], source.tree.body))[:3]
        assert [abs(each.start) for each in constants] == [4, 3, 5]
        negated = {each.places[0]: -each.start for each in constants}
        source = Source(source.path, edited(source, negated))
    assert source.data == source_of("4 * a + 3 * x - (5) * a * x // 2").data
