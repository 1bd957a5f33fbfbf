import json

import pytest
from support import invoke, random_player, random_positions

import plytune
from plytune import Weights


def test_each_move_scores_what_its_position_does_and_the_line_ends_on_the_score(engine):
    game, weights = engine.game, random_player(engine, features="core").weights

    def analyze(position, depth):
        return plytune.analyze(
            game.name, game.format_position(position), player=weights, depth=depth
        )

    early = [each for each in random_positions(game, 60) if len(game.legal_moves(each)) > 5]
    position = early[0]
    found = analyze(position, 4)
    assert list(found.moves["score"]) == sorted(found.moves["score"], reverse=True)
    assert (found.move, found.score) == tuple(found.moves.iloc[0][["move", "score"]])
    for row in found.moves.itertuples():
        reply = analyze(game.play(position, game.parse_move(position, row.move)), 3)
        assert row.score == pytest.approx(-reply.score)
    for text in found.line[:3]:
        position = game.play(position, game.parse_move(position, text))
    last = analyze(position, 1)
    assert (last.move, -last.score) == (found.line[3], pytest.approx(found.score))


def test_features_are_in_the_weights_own_units():
    weights = Weights(game="othello", weights={"piece_count": 0.5, "mobility": -2.25})
    found = plytune.analyze("othello", "f5", player=weights, depth=1)
    # White has one disc to Black's four, and each side has three moves.
    assert found.features.values.tolist() == [
        ["piece_count", -3, 0.5, -1.5, -1.0],
        ["mobility", 0, -2.25, 0.0, 0.0],
    ]
    assert (found.side, found.evaluation) == ("White", -1.5)


def test_a_win_is_said_in_words():
    found = plytune.analyze("checkers-classroom", "B:W14:BK9,K1", depth=2)
    assert (found.move, found.outcome, found.line) == ("9x18", "wins in 1 ply", ["9x18"])


def test_a_search_that_reaches_every_end_agrees_with_the_solver():
    searched = plytune.analyze("konane", size=4, time=3600)
    assert (searched.exact, searched.score, searched.outcome) == (True, -1, "loses")


@pytest.mark.parametrize("options", [{"solve": True}, {"depth": 3}, {"time": 0.01}])
def test_a_finished_game_has_no_move(options):
    found = plytune.analyze("othello", "e6f4e3f6g5d6e7f5c5", **options)
    assert (found.move, found.score, found.outcome) == (None, -64, "loses by 64")


@pytest.mark.parametrize(
    "options", [{"solve": True, "depth": 3}, {"depth": 0}, {"time": 0}, {"player": "random"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(plytune.InputError):
        plytune.analyze("othello", **options)


def test_the_command_prints_the_fixed_keys():
    found = json.loads(invoke(["analyze", "konane", "--size", 5, "--solve", "--json"]))
    assert found.keys() >= {"move", "score", "exact", "depth", "nodes"}
    assert (found["score"], found["exact"], found["move"]) == (1, True, found["line"][0])
