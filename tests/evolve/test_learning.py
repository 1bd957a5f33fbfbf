"""Learning tables: the labels, the regression, and the training that joins them."""

from collections import Counter
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from support import COURSE_GAMES, sampled

import plytune
from evolve.fit.budget import Budget
from evolve.fit.labels import Positions, label
from evolve.fit.learner import POINTS, Learner
from evolve.fit.pattern_tables import learn_by_self_play
from evolve.fit.samples import Games, SearchedGames
from evolve.fit.self_teaching import Training
from evolve.fit.sparse_regression import Prior, phase_pulls
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from experiments.runs.workspace import Workspace
from features.evaluator import Evaluator
from games import load_game, rules
from plytune_base.errors import InputError
from reports import write_up
from search.engine import Engine
from search.player import Limit, Player

OTHELLO = Engine(load_game("othello"))


def random_games(engine, count):
    """With their positions, the last included."""
    game, lines = engine.game, [engine.game.random_game(Random(seed)) for seed in range(count)]
    moves = np.zeros((count, 128), np.int64)
    for row, line in zip(moves, lines, strict=True):
        for ply, position in enumerate(line[:-1]):
            legal = game.legal_moves(position)
            row[ply] = next(m for m in legal if game.play(position, m) == line[ply + 1])
    lengths, starts = np.array([len(line) - 1 for line in lines]), [line[0] for line in lines]
    unsearched = np.zeros(moves.shape, np.uint8)
    return Games(engine.pack(starts), moves, unsearched, lengths, np.full(count, 0.5)), lines


def minimax(game, position):
    scores = [-minimax(game, game.play(position, move)) for move in game.legal_moves(position)]
    return max(scores) if scores else game.rule(rules.final_margin)(position)


def test_a_label_blends_the_scores_back_from_the_final_margin_but_not_across_a_random_move():
    games, [line] = random_games(OTHELLO, 1)
    log_odds = np.random.default_rng(0).normal(size=games.moves.shape)
    games.unsearched[0, 30], log_odds[0, 30] = 1, np.nan
    found = label(OTHELLO, SearchedGames(**vars(games), log_odds=log_odds), carried=0.6)

    later, expected = expit(minimax(OTHELLO.game, line[-1]) / 8), []
    for ply in reversed(range(len(line) - 1)):
        own = expit(log_odds[0, ply])
        later = None if ply == 30 else own if later is None else 0.6 * (1 - later) + 0.4 * own
        expected += [] if later is None else [(line[ply], later)]
    positions, labels = zip(*reversed(expected), strict=True)
    assert OTHELLO.unpack(found.rows) == [*positions]
    assert found.labels.tolist() == pytest.approx(labels, abs=0.001)


@pytest.mark.slow
def test_the_last_positions_are_labelled_with_their_exact_margins():
    found = label(OTHELLO, random_games(OTHELLO, 4)[0], carried=0.7, solver_nodes=3000)
    late = found.chosen(found.stages >= 54)
    margins = [minimax(OTHELLO.game, each) for each in OTHELLO.unpack(late.rows)]
    assert len(margins) >= 24 and (late.labels != late.results).any()
    assert late.labels.tolist() == pytest.approx(expit(np.divide(margins, 8)), abs=0.0005)


@cache
def planted(phases):
    """Positions whose labels come from known tables, with noise."""
    positions = Training(1, epsilon=1.0).positions(
        Arena(OTHELLO), None, 150, np.random.default_rng(0)
    )
    random, teacher = np.random.default_rng(1), Learner(OTHELLO, ("corners", "diagonal_4"), phases)
    teacher.regression.values[:] = random.normal(0, 0.3, teacher.regression.values.shape)
    truth = Player("truth", teacher.weights())
    log_odds = OTHELLO.evaluate(positions.rows, truth) * unit_of(truth.weights)
    noisy = expit(log_odds + random.normal(0, 0.3, len(log_odds)))
    return positions._replace(labels=noisy.astype(np.float16)), log_odds


def unit_of(weights):
    return Evaluator.of(weights, OTHELLO.game, OTHELLO.library).unit / POINTS


def test_a_fit_finds_planted_tables_and_its_held_out_loss_is_the_noise():
    positions, truth = planted(3)
    learner = Learner(OTHELLO, ("corners", "diagonal_4"), 3, prior=Prior(1, 2))
    learner.fit(positions)
    weights = learner.weights()
    fitted = OTHELLO.evaluate(positions.rows, Player("fitted", weights)) * unit_of(weights)
    assert (fitted - truth).std() < 0.08 * truth.std()
    noise = (expit(truth) * expit(-truth)).mean() * 0.3**2 / 2
    assert learner.loss.mean == pytest.approx(noise, rel=0.25)


def test_a_fit_comes_close_to_the_exact_optimum_of_a_dense_regression_with_its_prior():
    positions, phases, prior = planted(3)[0], 3, Prior(0.05, 0.02)
    positions = Positions(*(each[:3000] for each in positions))
    learner = Learner(OTHELLO, ("diagonal_4",), phases, prior=prior)
    learner.fit(positions)
    pattern, used = OTHELLO.library.patterns["diagonal_4"], positions.chosen(~positions.is_held_out)
    evaluator = Evaluator.of(learner.weights(), OTHELLO.game, OTHELLO.library)
    matrix = np.zeros((len(used.rows), phases, pattern.length))
    for row, position in zip(matrix, OTHELLO.unpack(used.rows), strict=True):
        side = OTHELLO.game.rule(rules.pattern_side)(position)
        for _, number in pattern.entries(range(1, 99), position[:2], side, 8):
            row[evaluator.phase(position), abs(number) - 1] += np.sign(number)
    matrix, labels = matrix.reshape(len(matrix), -1), used.labels.astype(float)
    pulls = phase_pulls(phases, *(learner.regression.noise / each**2 for each in prior))
    penalty = np.kron(pulls, np.eye(pattern.length))

    def cost(point, penalty):
        scores = matrix @ point
        loss = (np.logaddexp(0, scores) - labels * scores).sum() + point @ penalty @ point / 2
        return loss, (expit(scores) - labels) @ matrix + penalty @ point

    fitted = np.ravel(learner.weights().tables["diagonal_4"]) / POINTS
    exact, free = (
        minimize(cost, 0 * fitted, (p,), "L-BFGS-B", True).x for p in (penalty, 0 * penalty)
    )
    assert (fitted - exact).std() < 0.25 * exact.std() < 0.4 * (free - exact).std()


def test_an_entry_that_a_phase_never_met_lies_between_its_neighbours():
    positions = planted(3)[0]
    learner = Learner(OTHELLO, ("diagonal_4",), 3, prior=Prior(10, 1))
    learner.fit(positions.chosen((positions.stages < 20) | (positions.stages >= 40)))
    early, middle, late = np.array(learner.weights().tables["diagonal_4"])
    assert abs(early - late).max() > 50
    assert middle.tolist() == pytest.approx((early + late) / 2, abs=1.5)


@pytest.mark.slow
@pytest.mark.parametrize("game", sampled(COURSE_GAMES, 4))
def test_learning_is_the_same_on_any_number_of_jobs_and_improves(game):
    engine = Engine(load_game(game))
    features = engine.library.select("patterns,piece_count")
    one, two = (
        dict(learn_by_self_play(Arena(engine, jobs), features, 2, Budget(2400), 1, seed=1))
        for jobs in (1, 2)
    )
    assert one == two
    tested, opponent = (Player("learnt", one[number], limit=Limit(1)) for number in (4, 1))
    openings = RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, 500)
    assert Arena(engine).play([Pairing(tested, opponent, openings)])[0].score > 0.55


def test_learning_goes_on_from_its_checkpoint_as_if_unbroken(tmp_path):
    def learn(arena, folder=tmp_path, stop=None):
        def advance(games):
            if stop and budget.played > stop:
                raise KeyboardInterrupt

        budget = Budget(800, advance=advance)
        return dict(learn_by_self_play(arena, ("mobility", "diagonal_5"), 2, budget, 1, 1, folder))

    unbroken = learn(Arena(OTHELLO), None)
    with pytest.raises(KeyboardInterrupt):
        learn(Arena(OTHELLO), stop=500)
    assert learn(Arena(OTHELLO)) == {number: unbroken[number] for number in (2, 3, 4)}
    assert learn(idle := Arena(OTHELLO)) == {4: unbroken[4]}
    assert idle.seconds_playing == 0
    (tmp_path / "800.bin").write_bytes((tmp_path / "800.bin").read_bytes()[:-100])
    assert learn(Arena(OTHELLO)) == unbroken


def test_a_budget_by_the_clock_leaves_time_for_the_last_passes():
    spent = [0.0]
    budget = Budget(1000, lambda _: spent[0])
    while pairs := min(budget.pairs_until(1, passes=2), 50):
        spent[0] += pairs * 0.0006
        budget.spend(pairs)
        with budget.learning(pairs):
            spent[0] += pairs * 0.0001
    assert spent[0] + 2 * budget.played / 2 * 0.0001 == pytest.approx(1, abs=0.002)


def test_with_epsilon_even_wholly_random_games_teach_what_a_corner_is_worth():
    job = (Arena(OTHELLO), ("corners", "x_squares", "diagonal_4"), 1, Budget(4000), 1, 0)
    learnt = dict(learn_by_self_play(*job, epsilon=1.0))[4]
    assert learnt.weights["corners"] > 30
    assert learnt.weights["x_squares"] < 0


@pytest.mark.usefixtures("small_budgets")
def test_a_sparring_partner_plays_a_fifth_of_the_games_at_its_own_depth(workspace, monkeypatch):
    pairs, play = Counter(), Arena.play

    def count_pairs(arena, pairings):
        for each in pairings:
            if each.tested.name == "learner":
                depths = (each.tested.limit.depth, each.opponent.limit.depth)
                pairs[each.opponent.name, depths, each.epsilon] += len(each.openings)
        return play(arena, pairings)

    monkeypatch.setattr(Arena, "play", count_pairs)
    options = {"games": 800, "confirm_games": 2, "epsilon": 0.25, "name": "sparred"}
    plytune.fit("othello", features="diagonal_4", sparring="piece-count@1", **options)
    alone, sparred = (
        pairs.pop(("learner", (2, 2), 0.25)),
        pairs.pop(("piece-count@1", (1, 1), 0.25)),
    )
    assert not pairs and alone + sparred == 400 and 70 < sparred < 90
    document = write_up.compose(write_up.find_subject(Workspace(), "sparred"))
    [command] = document.sections[-1].blocks[-1].lines
    assert "--epsilon 0.25" in command and "--sparring piece-count@1" in command
    with pytest.raises(InputError, match="sparring is piece-count@1, not first"):
        plytune.fit("othello", features="diagonal_4", sparring="first", **options)
    with pytest.raises(InputError, match="Add a pattern"):
        plytune.fit("othello", sparring="first")
