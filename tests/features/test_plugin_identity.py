"""A plugin is all that it loads, and a feature is the code that its author wrote."""

import functools
import pickle
import runpy
import sys
from pathlib import Path

import pytest
from support import random_positions

import plytune
from features.inline import plugin_of
from features.plugin_code import Plugin
from features.plugin_identity import feature_digest
from features.plugins import library_with
from games import load_game
from plytune.api.common.context import read_plugins
from plytune.plugin import count, row
from plytune_base.errors import InputError

GAME = load_game("konane", 5)  # the first player has 3 stones in the top row, and the second 2
HEADER = "import functools, json, sys, numpy\nfrom pathlib import Path\nimport plytune.plugin\n"
FEATURE = "\n@plytune.plugin.feature('konane')\ndef mine(position):\n    return {}\n"
# How the number is loaded, the expression for it, and the file that has it.
LOADERS = {
    "open": ("N = json.load(open('data/n.json'))", "N", "data/n.json", "{}"),
    "beside": ("N = int((Path(__file__).parent / 'n.txt').read_text())", "N", "n.txt", "{}"),
    "lazy": (
        "@functools.cache\ndef n(): return int(Path('data/n.txt').read_text())",
        *("n()", "data/n.txt", "{}"),
    ),
    "package": ("from parts.numbers import N", "N", "parts/numbers.py", "N = {}"),
    "relative": ("import parts.outer", "parts.outer.N", "parts/inner.py", "N = {}"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def value_of(plugin, name="mine"):
    return library_with("konane", (plugin,)).features[name].value(GAME, GAME.start())


@pytest.mark.parametrize(("loading", "number", "file", "form"), LOADERS.values(), ids=LOADERS)
def test_a_plugin_takes_what_it_loads_with_it(loading, number, file, form):
    write("mine.py", HEADER + loading + FEATURE.format(number))
    write("parts/outer.py", "from .inner import N")
    versions = []
    for value in (7, -7):
        write(file, form.format(value))
        versions += read_plugins("mine.py")
    assert len({feature_digest(each, "mine") for each in versions}) == 2
    assert len({each.digest for each in versions}) == 2
    Path(file).unlink()
    assert [value_of(pickle.loads(pickle.dumps(each))) for each in versions] == [7, -7]


def test_a_file_that_numpy_reads_by_itself_is_noticed():
    write("mine.py", f"{HEADER}N = int(numpy.loadtxt('n.txt')){FEATURE.format('N')}")
    write("n.txt", "3")
    [before] = read_plugins("mine.py")
    write("n.txt", "4")
    [after] = read_plugins("mine.py")
    assert (value_of(before), value_of(after)) == (3, 4)
    with pytest.raises(InputError, match=r"n\.txt is not the file"):
        value_of(Plugin("on_a_worker.py", before.source, data=before.data))


def test_a_module_from_elsewhere_on_the_path_counts(monkeypatch):
    write("lib/far_numbers.py", "N = 5")
    monkeypatch.syspath_prepend("lib")
    write("mine.py", f"{HEADER}import far_numbers{FEATURE.format('far_numbers.N')}")
    [first], [again] = read_plugins("mine.py"), read_plugins("mine.py")
    del sys.modules["far_numbers"]
    assert [content for _, content in first.data] == [b"N = 5"]
    assert first == again


BEFORE = """from plytune.plugin import count, feature
SIGN = 1
def own(position): return count(position.own)
@feature("konane")
def mine(position): return SIGN * own(position)
"""


@pytest.mark.parametrize(
    ("after", "is_same"),
    [
        (f'"""Mine."""\n# A comment.\n{BEFORE}', True),
        (
            BEFORE.replace("count,", "count, row,")
            + "TOP = row(0)\n@feature('konane')\ndef top(position): return count(TOP)",
            True,
        ),
        (BEFORE.replace("SIGN = 1", "SIGN = -1"), False),
        (BEFORE.replace(".own)", ".enemy)"), False),
        (BEFORE.replace('"konane"', '"konane", minus_opponent=True'), False),
        (BEFORE + "SIGN *= -1", False),
        (BEFORE + "def flip():\n    global SIGN\n    SIGN = -1\nDONE = flip()", False),
    ],
)
def test_a_feature_changes_with_what_it_can_depend_on(after, is_same):
    digests = {feature_digest(Plugin("mine.py", each), "mine") for each in (BEFORE, after)}
    assert (len(digests) == 1) == is_same


def negated(function):
    @functools.wraps(function)
    def wrapper(position):
        return -function(position)

    return wrapper


def times(factor):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*arguments, **keywords):
            return factor * function(*arguments, **keywords)

        return wrapper

    return decorate


@negated
def home(position):
    """Stones in the top row, negated."""
    return count(position.own & row(0))


@times(5)
@negated
@times(2)
def stacked(position):
    return count(position.own & row(0))


@times(3)
def on_the_board(board, side):
    return board[0].count(side)


DECORATED = {home: -1, stacked: -10, on_the_board: 3}  # the multiple of the lead in the top row


@pytest.mark.parametrize(("function", "factor"), DECORATED.items())
def test_a_decorator_is_part_of_the_feature(function, factor):
    assert value_of(plugin_of(function, "konane"), function.__name__) == factor * (3 - 2)


@pytest.mark.slow
def test_a_decorator_is_compiled_and_exported():
    write(
        "mine.py",
        f"{HEADER}def negated(f):\n    @functools.wraps(f)\n    def wrapper(position):\n"
        "        return -f(position)\n    return wrapper\n"
        "@negated\n@plytune.plugin.feature('konane', minus_opponent=True)\n"
        "def in_a_file(position):\n    return plytune.plugin.count(position.own & 255)\n",
    )
    plugins = [home, stacked, "mine.py"]
    rows = plytune.features("konane", size=5, plugin=plugins).rows.tail(3)
    assert list(rows["value"]) == [-1, -10, -1]
    assert rows["description"].iloc[0].startswith("Stones in the top row, negated.")
    weights = {"home": 1, "stacked": 10, "in_a_file": 1000}
    exported = plytune.export("konane", weights, size=5, plugin=plugins, out="player.py").path
    evaluate = runpy.run_path(str(exported))["evaluate"]
    for position in random_positions(GAME, 10):
        top, sides = GAME.rows(position)[0], "BW"[:: 1 - 2 * position.side]
        assert evaluate(position) == -1101 * (top.count(sides[0]) - top.count(sides[1]))
