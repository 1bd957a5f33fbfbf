import pytest
from slow_features import DIAGONAL, STRAIGHT, Board, near
from support import PLANTED, ROOT, random_positions

import plytune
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
        ("@feature('othello')\ndef mine(own, enemy): return 0", "one argument"),
    ],
)
def test_a_misdeclared_feature_is_refused(tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(HEADER + source)
    with pytest.raises(InputError, match=cause):
        plytune.features("othello", plugin=tmp_path / "mine.py")
