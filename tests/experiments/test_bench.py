"""`bench` at a small budget. Its timings are checked against each other, never against a clock."""

import json

import pytest
from support import invoke

import plytune
from experiments.benchmarks import openspiel, speed, tuners

# A change that is meant to alter the search's tree gives the new numbers here and in the manual.
SIGNATURE = 20_439_248
NODES = {
    "konane": 1_603_158,
    "othello": 1_748_882,
    "checkers": 3_845_792,
    "checkers-classroom": 13_241_416,
}


@pytest.fixture(autouse=True)
def short_timing(monkeypatch):
    monkeypatch.setattr(speed, "ROUNDS", 1)
    monkeypatch.setattr(speed, "DEEP", 4)
    monkeypatch.setattr(speed, "ENDGAME_MOVES", {"othello": 10})
    monkeypatch.setattr(speed, "peer_games", lambda name, depth: openspiel.peer_games(name, 1))


@pytest.mark.slow
def test_the_signature_is_pinned_and_the_figures_agree():
    answer = json.loads(invoke(["bench", "--jobs", 1, "--json"]))
    rows = {row["game"]: row for row in answer["rows"]}
    assert {game: row["nodes"] for game, row in rows.items()} == NODES
    assert answer["signature"] == SIGNATURE
    for row in rows.values():
        nodes_per_game = row["nodes_per_second"] / row["games_per_second"]
        assert nodes_per_game == pytest.approx(row["nodes"] / 96)
    assert [game for game, row in rows.items() if row["solver_nodes_per_second"]] == ["othello"]
    raced = {game: row for game, row in rows.items() if row["times_peer"]}
    assert list(raced) == ["othello", "checkers"]
    for row in raced.values():
        ratio = row["games_per_second"] / row["peer_games_per_second"]
        assert row["times_peer"] == pytest.approx(ratio)


def test_the_printed_signature_is_the_same_on_two_jobs():
    assert f"Signature: {NODES['konane']}" in invoke(["bench", "konane", "--jobs", 2]).splitlines()


def test_the_tuners_race_on_three_seeds(monkeypatch, small_budgets):
    for name, budget in {"BUDGET": 200, "FIT_GAMES": 40, "MATCH_GAMES": 20}.items():
        monkeypatch.setattr(tuners, name, budget)
    result = plytune.bench("konane", tuner=True, features="mobility,corners", depth=1, seed=4)
    rows = result.rows
    assert (result.signature, list(rows["seed"])) == (None, [4, 5, 6])
    assert ((rows["elo_low"] < rows["elo"]) & (rows["elo"] < rows["elo_high"])).all()
    with pytest.raises(plytune.InputError, match="Leave out the patterns"):
        plytune.bench("konane", tuner=True, features="patterns")
