import json

import pytest
from pydantic import ValidationError
from support import DATA, random_player, random_positions

import plytune
from evolve.fit.learner import Learner
from features import LIBRARIES
from features.evaluator import MAX_EVALUATION, Evaluator
from features.patterns.pattern import MAX_ENTRY
from features.weights import MAX_PHASES, MAX_VALUES, Weights, parse_weights
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Limit, Player

SMALLEST = '{"game": "othello", "weights": {"mobility": 10, "corners": 80}}'


def test_compiled_and_plain_scores_agree_in_every_phase(engine):
    player, positions = random_player(engine, phases=3), random_positions(engine.game, 200)
    evaluator = Evaluator.of(player.weights, engine.game, engine.library)
    assert {evaluator.phase(position) for position in positions} == {0, 1, 2}
    scores = engine.evaluate(engine.pack(positions), player)
    assert scores.tolist() == [evaluator.score(position) for position in positions]


def test_phases_begin_where_the_file_says():
    engine = Engine(load_game("othello"))
    weights = Weights(game="othello", phase_starts=[0, 25], weights={"piece_count": [-1, 2]})
    positions = random_positions(engine.game, 200)
    scores = engine.evaluate(engine.pack(positions), Player("phased", weights))
    for position, score in zip(positions, scores, strict=True):
        own, enemy = position.own.bit_count(), position.enemy.bit_count()
        assert score == (own - enemy) * (2 if own + enemy - 4 >= 15 else -1)


@pytest.mark.parametrize("factor", [1e6, 1e-6, 3e300, 3e-300])
def test_scaling_the_weights_changes_no_move(engine, factor):
    for weights in (random_player(engine, phases=2).weights, engine.built_in("baseline").weights):
        rows = [list(weights.in_phase(phase).values()) for phase in range(len(weights.starts))]
        scaled_rows = [[factor * weight for weight in row] for row in rows]
        scaled = Weights.from_rows(engine.game, list(weights.weights), scaled_rows)
        for position in random_positions(engine.game, 15):
            found = [
                engine.search(position, Player("", each, limit=Limit(3))).move
                for each in (weights, scaled)
            ]
            assert found[0] == found[1]


def test_simple_ratios_stay_exact():
    engine = Engine(load_game("checkers"))
    evaluator = Evaluator.of(engine.built_in("baseline").weights, engine.game, engine.library)
    assert evaluator.whole_weights == ({"men": 10, "kings": 13},)


def test_a_written_file_reads_back(tmp_path, engine):
    weights = random_player(engine, phases=2).weights
    weights.save(path := str(tmp_path / "weights.json"))
    assert Weights.load(path) == weights


@pytest.mark.slow
def test_the_largest_weights_open(tmp_path):
    library = max(
        LIBRARIES.values(), key=lambda each: sum(p.length for p in each.patterns.values())
    )
    tables = {name: [[-MAX_ENTRY] * p.length] * MAX_PHASES for name, p in library.patterns.items()}
    data = {"game": "checkers", "weights": dict.fromkeys(tables, 1), "tables": tables}
    (tmp_path / "large.json").write_text(json.dumps(data))
    assert Weights.load(tmp_path / "large.json").tables == tables


def test_tables_that_no_file_could_hold_are_not_learnt(monkeypatch):
    monkeypatch.setattr("features.weights.MAX_VALUES", 300_000)
    with pytest.raises(InputError, match="fewer patterns or phases"):
        Learner(engine := Engine(load_game("othello")), tuple(engine.library.patterns), 12)


def test_a_table_is_checked_no_further_than_its_first_bad_entry():
    with pytest.raises(ValidationError) as refusal:
        Weights(game="othello", weights={"a": 1}, tables={"a": [[0.5] * 9] * 9})
    assert refusal.value.error_count() == 1


def test_spaces_within_strings_are_kept(tmp_path):
    text = SMALLEST.replace("}}", '},\u200b\xa0"provenance": {"by": "a\xa0b"}}')
    (tmp_path / "mine.json").write_text(text, "utf-8")
    assert Weights.load(tmp_path / "mine.json").provenance == {"by": "a\xa0b"}


def test_a_file_of_format_1_opens():
    weights = Weights.load(DATA / "format1" / "weights.json")
    assert (weights.game, weights.size, weights.starts) == ("konane", 6, [0, 50])
    assert weights.in_phase(1) == {"mobility": 100, "corners": -7.5}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_files_as_people_save_them(tmp_path, encoding):
    text = (
        '\r\n{"Game":\xa0" Othello", "format_version": 1.0,\r\n'
        ' "weights": {"Mobility ": 10.0, "CORNERS": 8e1}}\r\n\r\n\x1a'
    )
    (tmp_path / "mine.json").write_bytes(text.encode(encoding))
    assert Weights.load(tmp_path / "mine.json") == parse_weights(json.loads(SMALLEST))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("10", "NaN", "'mobility' must be a finite number"),
        ("10", "1e999", "'mobility' must be a finite number"),
        ("10", "9" * 400, "'mobility' must be a finite number"),
        ("10", '"10"', "'mobility' must be a finite number"),
        ("10", "true", "'mobility' must be a finite number"),
        ("10", "[]", "phases"),
        ("10", "[" * 100_000, "nested too deeply"),
        ("10", "[" * 99 + "]" * 99, "limit is 100 levels"),
        ("10", "[" + "0," * MAX_VALUES + "0]", "too large for weights"),
        ("10", "[" + "[[]]," * 100_000 + "0]", "too large for weights"),
        ("10", "9" * 5000, "too many digits"),
        ("10", "10,", "line 1: not valid JSON"),
        ('"corners"', "“corners”", "at '“corners”.*straight double quotes"),
        ("othello", "otello", "Did you mean 'othello'"),
        ('"game"', '"format_version": 3.0, "game"', "Upgrade"),
        ('"game"', '"size": "8", "game"', "'size' cannot be '8'"),
        ('"corners": 80}', '"corner": 8}, "provenance": {"plugins": "a.py"}', "mean 'corners'"),
        (SMALLEST, " \n", "not valid JSON at its end"),
        ('10, "corners": 80', '[1, 2], "corners": [1, 2, 3]', "each of 3 phases"),
        ("corners", "mobility", "given twice"),
        ("corners", "Mobility", "given twice"),
        ("corners", "corner", "Did you mean 'corners'"),
        ("weights", "wieghts", "Did you mean 'weights'"),
        ("othello", "konane", "for konane, not othello"),
        ('"game": "othello",', "", "'game' is missing"),
        ('"game"', '"format_version": 3, "game"', "Upgrade"),
        ('"game"', '"phase_starts": [0, 60, 30], "game"', "must begin at 0, rise"),
        ('"game"', '"tables": {"corners": [[1, 2]]}, "game"', "takes a number"),
        (SMALLEST, "[]", "look like"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_their_cause(tmp_path, old, new, cause):
    (tmp_path / "bad.json").write_text(SMALLEST.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        plytune.match("othello", tmp_path / "bad.json", "first", games=2)


def test_the_largest_weights_and_tables_do_not_overflow(engine):
    names = engine.library.select("all,patterns")
    tables = {name: [[MAX_ENTRY] * each.length] for name, each in engine.library.patterns.items()}
    weights = Weights.from_rows(engine.game, names, [[1e308] * len(names)]).with_tables(tables)
    evaluator = Evaluator.of(weights, engine.game, engine.library)
    positions = random_positions(engine.game, 10)
    scores = engine.evaluate(engine.pack(positions), Player("huge", weights)).tolist()
    assert scores == [evaluator.score(position) for position in positions]
    assert max(map(abs, scores)) < MAX_EVALUATION


def test_weights_from_another_board_play_with_a_note():
    result = plytune.match("konane", DATA / "format1" / "weights.json", "first", size=5, games=2)
    assert "tuned on konane 6x6" in result.notes[0]
