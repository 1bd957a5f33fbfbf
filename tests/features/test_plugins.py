import runpy

import pytest
from slow_features import DIAGONAL, STRAIGHT, Board, near
from support import EVERY_BOARD, PLANTED, ROOT, random_positions

import plytune
from features.boards import as_measure
from features.plugin_code import read_plugin
from plytune.api.common.context import open_engine
from plytune_base.errors import InputError

EXAMPLES = ROOT / "examples" / "plugins"
HEADER = "from plytune.plugin import *\n\n"


def buried(board):
    return sum(not near(stone, STRAIGHT) & board.empty for stone in board.own)


def wedges(board):
    along = {True: STRAIGHT[1::2], False: STRAIGHT[::2]}
    return sum(near(d, along[d[0] in (0, 7)]) <= board.enemy for d in board.own & board.rim)


def supported(board):
    return sum(bool(near(piece, DIAGONAL) & board.own) for piece in board.own)


@pytest.mark.parametrize(
    ("game", "colours", "slow"),
    [("konane", "BW", buried), ("othello", "BW", wedges), ("checkers", ("rR", "wW"), supported)],
)
def test_the_examples_compile_to_what_they_describe(game, colours, slow):
    engine = open_engine(game, None, EXAMPLES / f"{game}_features.py")
    positions = random_positions(engine.game, 100)
    values = engine.measure(engine.pack(positions))[0][:, engine.columns[slow.__name__]]
    assert values.any()
    for position, value in zip(positions, values, strict=True):
        rows, own, enemy = (
            engine.game.rows(position),
            colours[position.side],
            colours[1 - position.side],
        )
        assert value == slow(Board(rows, own, enemy)) - slow(Board(rows, enemy, own))


@pytest.mark.thorough
def test_editing_a_helper_never_reuses_stale_code(tmp_path):
    source = HEADER + (
        "import plytune.plugin\nROW = {}\n\ndef helper(board):\n"
        "    return plytune.plugin.count(board & row(ROW))\n\n"
        "@feature('konane')\ndef mine(position):\n    return helper(position.own)\n"
    )
    for row, expected in [(0, 3), (1, 2)]:
        (tmp_path / "mine.py").write_text(source.format(row))
        engine = open_engine("konane", 5, tmp_path / "mine.py")
        assert engine.measure(engine.pack([engine.game.start()]))[0][0, -1] == expected


def test_a_run_keeps_the_source_and_its_weights_never_run_it(workspace):
    options = {"size": 6, "depth": 1, "games": 1000, "confirm_games": 20, "start": "baseline"}
    result = plytune.tune("konane", features="mobility,noise", plugin=PLANTED, name="p", **options)
    kept = result.weights.parent / "plugins" / PLANTED.name
    assert kept.read_text() == PLANTED.read_text()
    with pytest.raises(InputError, match=r"Add --plugin for planted_features\.py"):
        plytune.match("konane", "p", "first", size=6)
    assert plytune.match("konane", "p", "first", size=6, games=2, plugin=kept).games == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("    return (", r"line 5: '\(' was never closed"),
        ("    return cuont(position.own)", "line 5: NameError"),
        ("    return 1 // count(position.own & 1)", "line 5: ZeroDivisionError"),
        ("    return count(position.own) / 2", "line 3: mine must return a whole number"),
        ("    return position.own", r"count\(\) it"),
        ("    return count(position.own)", "must negate when the colours swap"),
        ("    total = 0\n    return total + int(f'{0:b}')", "line 6: .* does not compile"),
        (
            "    return count(position.own >> 8) - count(position.enemy >> 8)",
            "other values when compiled",
        ),
    ],
)
def test_a_faulty_feature_gets_a_short_message_with_its_line(tmp_path, body, cause):
    (tmp_path / "mine.py").write_text(f"{HEADER}@feature('othello')\ndef mine(position):\n{body}\n")
    with pytest.raises(InputError, match=cause) as raised:
        plytune.features("othello", plugin=tmp_path / "mine.py")
    assert len(str(raised.value)) < 300


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("@feature\ndef mine(position): return 0", "line 3: Name the game"),
        ("@feature('konane')\ndef mine(position): return 0", "no function is marked"),
        ("@feature('othello')\ndef corners(position): return 0", "is taken"),
        ("@feature('othello')\ndef mine(own, enemy, side): return 0", "one argument"),
    ],
)
def test_a_misdeclared_feature_is_refused(tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(HEADER + source)
    with pytest.raises(InputError, match=cause):
        plytune.features("othello", plugin=tmp_path / "mine.py")


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_a_feature_is_shown_the_board_that_the_course_draws(game):
    shown = as_measure(lambda board, side: (board, side), game)
    sides = "rw" if "checkers" in game.name else "BW"
    for position in random_positions(game, 30):
        assert shown(position) == ([*map(list, game.rows(position))], sides[position.side])


@pytest.mark.thorough
def test_features_on_the_board_compile_or_say_why_not_and_are_exported(tmp_path, caplog):
    # A namesake of one of plytune's own packages must do no harm.
    (tmp_path / "search.py").write_text(
        "STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]\n"
        "def near(board, r, c):\n"
        "    on = range(len(board))\n"
        "    return [board[r + a][c + b] for a, b in STEPS if r + a in on and c + b in on]\n"
    )
    (plugin := tmp_path / "mine.py").write_text(
        f"{HEADER}import search\nfrom collections import Counter\n"
        "@feature('konane', minus_opponent=True)\n"
        "def buried(board, side):\n"
        "    total = 0\n"
        "    for r in range(len(board)):\n"
        "        for c in range(len(board)):\n"
        "            total += board[r][c] == side and '.' not in search.near(board, r, c)\n"
        "    return total\n"
        "@feature('konane')\n"
        "def last_row(board, side):\n"
        "    return Counter(board[-1])[side]\n"
    )
    engine = open_engine("konane", None, plugin)
    [note] = caplog.messages
    assert "mine.py, line 14: `return Counter(board[-1])[side]` does not compile" in note

    weights = {"buried": 10, "last_row": 1}
    exported = plytune.export("konane", weights, plugin=plugin, out=tmp_path / "out.py").path
    evaluate = runpy.run_path(str(exported))["evaluate"]
    positions = random_positions(engine.game, 60)
    values = engine.measure(engine.pack(positions))[0][:, -2:].tolist()
    for position, value in zip(positions, values, strict=True):
        rows, own, enemy = engine.game.rows(position), "BW"[position.side], "WB"[position.side]
        lead = buried(Board(rows, own, enemy)) - buried(Board(rows, enemy, own))
        assert value == [lead, rows[-1].count(own)]
        assert evaluate(position) == 10 * lead + value[1]

    before = read_plugin(plugin)
    (tmp_path / "search.py").write_text("def near(board, r, c):\n    return 1 / 0\n")
    assert read_plugin(plugin).digest != before.digest
    with pytest.raises(InputError, match=r"search\.py, line 2: ZeroDivisionError"):
        plytune.features("konane", plugin=plugin)
