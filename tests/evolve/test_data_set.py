"""Positions that are kept from one run to the next."""

import json
import shutil

import numpy as np
import pytest
from support import DATA, sampled

import plytune
from evolve.fit import data_set
from evolve.fit.data_set import DataSet
from evolve.fit.labels import Positions, label
from evolve.fit.learner import Learner
from evolve.fit.samples import Games
from evolve.fit.self_teaching import Training
from evolve.play.arena import Arena
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player

QUICK = {"features": "mobility,diagonal_4", "depth": 1, "confirm_games": 2}


def played(engine, seed, pairs=60):
    return Training(1).positions(Arena(engine), None, pairs, np.random.default_rng(seed))


def least_image(game, position):
    """From the drawn board, as the mover sees it."""
    rows = game.rows(position)
    if game.name == "checkers":
        turned = [row[::-1].translate(str.maketrans("rwRW", "wrWR")) for row in rows[::-1]]
        return tuple(turned if position.side else rows)
    swap = str.maketrans("BW", "WB" if position.side else "BW")
    board = np.array([[*row.translate(swap)] for row in rows])
    images = (np.rot90(each, turns) for each in (board, board.T) for turns in range(4))
    return min("".join(image.ravel()) for image in images)


@pytest.mark.parametrize("name", sampled(["othello", "checkers", "konane"], 2))
def test_each_position_is_kept_once_whatever_its_rotation_block_or_run(name, tmp_path, monkeypatch):
    monkeypatch.setattr(data_set, "BLOCK_POSITIONS", 700)
    engine = Engine(game := load_game(name))
    batches = [played(engine, seed, 20) for seed in (0, 1, 0)]
    for batch in batches:
        DataSet(engine, tmp_path).add(batch, 40)
    data = DataSet(engine, tmp_path)
    kept = Positions.joined(map(data.read, data.blocks))
    stored, offered = (
        [least_image(game, each) for each in engine.unpack(rows)]
        for rows in (kept.rows, Positions.joined(batches[:2]).rows)
    )
    assert sorted(stored) == sorted(set(offered)) and len(offered) > len(stored)
    assert (len(data), data.games, max(data.sizes) <= 700) == (len(stored), 80, True)


@pytest.mark.slow
@pytest.mark.usefixtures("workspace", "small_budgets")
def test_runs_add_to_a_data_set_and_records_reads_it(tmp_path):
    folder, engine = tmp_path / "my positions", Engine(load_game("othello"))
    first = plytune.fit("othello", games=200, data=folder, **QUICK)
    size = len(DataSet(engine, folder))
    assert f"holds {size:,} positions" in " ".join(first.notes)
    plytune.fit("othello", games=200, data=folder, start=first.name, **QUICK)
    assert len(data := DataSet(engine, folder)) > 1.8 * size
    for features in ("corners,x_squares", "corners,x_squares,diagonal_5"):
        result = plytune.fit("othello", records=folder, **QUICK | {"features": features})
        weights = plytune.Weights.load(result.weights).weights
        assert weights["corners"] > 0 > weights["x_squares"]
        assert result.games == data.games


def test_the_first_formats_sample_still_teaches_and_knows_its_positions(tmp_path):
    engine, folder = (
        Engine(load_game("othello")),
        shutil.copytree(DATA / "positions1", tmp_path / "p"),
    )
    data, learner = DataSet(engine, folder), Learner(engine, ("diagonal_4",), 1)
    [block] = map(data.read, data.blocks)
    assert (engine.measure(block.rows)[1] == block.stages).all()
    learner.fit(data)
    scores = engine.evaluate(block.rows, Player("fitted", learner.weights()))
    assert np.corrcoef(scores, block.labels)[0, 1] > 0.3
    firsts = [engine.game.legal_moves(each)[:1] for each in engine.unpack(block.rows)]
    ones = np.ones(len(firsts), np.int64)
    again = Games(block.rows, np.array(firsts), np.zeros((len(ones), 1), np.uint8), ones, ones / 2)
    data.add(label(engine, again), len(ones))
    assert len(data) == len(block.rows)


def edit_index(**changes):
    def edit(folder):
        index = json.loads((folder / "positions.json").read_text())
        (folder / "positions.json").write_text(json.dumps(index | changes))

    return edit


def flip_a_byte(folder):
    content = bytearray((folder / "000001.npz").read_bytes())
    content[2000] ^= 1
    (folder / "000001.npz").write_bytes(content)


@pytest.mark.usefixtures("workspace")
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (edit_index(game="konane 8x8"), "positions of konane 8x8, not othello"),
        (edit_index(rules_version=7), "under other rules"),
        (edit_index(format_version=2), "newer|later"),
        (lambda folder: (folder / "positions.json").unlink(), "not a data set"),
        (lambda folder: (folder / "000001.npz").unlink(), "000001.npz is missing or damaged"),
        (flip_a_byte, "000001.npz is missing or damaged"),
    ],
)
@pytest.mark.parametrize("option", ["data", "records"])
def test_a_folder_that_cannot_be_used_is_refused_and_left_alone(spoil, message, option, tmp_path):
    spoil(folder := shutil.copytree(DATA / "positions1", tmp_path / "positions"))
    before = {path: path.read_bytes() for path in folder.glob("[!.]*")}
    with pytest.raises(InputError, match=message):
        plytune.fit("othello", **{option: folder}, **QUICK)
    assert {path: path.read_bytes() for path in folder.glob("[!.]*")} == before


@pytest.mark.usefixtures("workspace")
def test_one_run_at_a_time_adds_and_none_may_fill_the_disk(tmp_path):
    with (
        DataSet.to_add_to(Engine(load_game("othello")), tmp_path / "positions"),
        pytest.raises(InputError, match="Another run is adding"),
    ):
        plytune.fit("othello", data=tmp_path / "positions", **QUICK)
    with pytest.raises(InputError, match="GB free"):
        plytune.fit("othello", games=10**9, **QUICK)
