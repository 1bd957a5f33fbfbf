"""The selective search: when it applies, and that what it calls certain is true."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support import DATA, invoke, random_positions

import plytune
from evolve.fit.search_errors import measure_errors
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from features.search_options import SearchOptions
from features.weights import Weights, parse_weights
from games import load_game, rules
from search.analysis import forced_end
from search.compile.primitives import load_position
from search.engine import Engine
from search.kernels.ordering import forget_game, queued
from search.kernels.parallel import SHARED_MOVES, pop_unclaimed, set_claim
from search.player import Limit, Player
from search.solve.solver import Solver

pytestmark = pytest.mark.slow

NODES = Limit(nodes=20_000)


@pytest.fixture
def othello():
    return Engine(load_game("othello"))


def with_options(engine, limit=NODES, **options):
    weights = engine.built_in("champion").weights
    chosen = SearchOptions(errors=weights.search.errors, **options)
    return Player("", weights.with_search(chosen), limit=limit)


def open_positions(engine, count):
    return [each for each in random_positions(engine.game, count) if engine.game.legal_moves(each)]


def endgames(engine, fewest, most, count=8):
    left = engine.game.rule(rules.moves_left)
    found = [each for each in open_positions(engine, 400) if fewest <= left(each) <= most]
    assert len(found) >= count
    return found[:count]


def test_a_depth_or_exact_leaves_the_options_unused(othello):
    champion = othello.built_in("champion")
    bare = replace(champion, weights=champion.weights.with_search(None))
    for position in open_positions(othello, 6):
        for limit in Limit(4), Limit(4, seconds=60), Limit(nodes=5000, exact=True):
            found = othello.search(position, replace(champion, limit=limit))
            assert found == othello.search(
                position, replace(bare, limit=replace(limit, exact=False))
            )


@pytest.mark.parametrize(
    ("line", "expected"), json.loads((DATA / "exact_matches.json").read_text()).items()
)
def test_exact_matches_under_a_node_limit_are_those_of_the_earlier_release(line, expected):
    found = json.loads(invoke([*line.split(), "--exact", "--openings", "random", "--json"]))
    assert [found["pentanomial"], found["nodes"]] == expected


def test_a_file_with_options_that_have_no_effect_opens():
    search = {"reductions": 0.5, "Aspiration": 0.7, "ordering_depth": 3, "cutoff_depth": 5}
    weights = parse_weights({"game": "othello", "weights": {"corners": 1}, "search": search})
    assert weights.search == SearchOptions(reductions=0.5)


def test_exact_reaches_a_player_with_a_limit_of_its_own(othello):
    timed = replace(othello.built_in("champion"), limit=Limit(seconds=1))
    assert timed.with_default(Limit()).search_options
    assert not timed.with_default(Limit(exact=True)).search_options


def test_options_that_prune_nothing_keep_the_minimax_score(othello):
    """In Othello a position recurs at the same ply, so the table has no deeper score to offer."""
    player = with_options(othello)
    for position in endgames(othello, 25, 50):
        found = othello.search(position, player)
        exact = othello.search(position, replace(player, limit=Limit(found.depth)))
        assert found.depth >= 4
        assert found.score == exact.score


def test_a_thread_keeps_no_evaluation_for_the_next_games_player(othello):
    first = with_options(othello, Limit(nodes=500))
    second = replace(first, weights=first.weights.only("mobility").with_search(SearchOptions()))
    [position], threads = endgames(othello, 25, 50, 1), othello.threads_for(first)
    othello.search(position, first, threads=threads)
    othello.selective.call(forget_game, threads[0])
    assert othello.search(position, second, threads=threads) == othello.search(position, second)


@pytest.mark.parametrize("options", [{"probcut": 1.0}, {"reductions": 0.6}])
def test_techniques_that_prune_look_deeper(othello, options):
    plain, pruning = (
        sum(othello.search(position, player).depth for position in endgames(othello, 25, 50))
        for player in (with_options(othello), with_options(othello, **options))
    )
    assert pruning >= plain + 8


@pytest.mark.thorough
def test_an_extension_sees_further_along_a_forced_line():
    engine = Engine(load_game("checkers"))
    plain, extended = (
        sum(engine.search(position, player).depth for position in open_positions(engine, 20))
        for player in (with_options(engine), with_options(engine, extensions=1))
    )
    assert extended < plain  # the same nodes, spent on longer lines


@pytest.mark.parametrize("solver", [0, 64])
def test_what_it_calls_exact_is_so_move_after_move(othello, solver):
    options = {"probcut": 0.5, "reductions": 1.0, "extensions": 1}
    player = with_options(othello, Limit(nodes=3_000_000), solver=solver, **options)
    for position in endgames(othello, 9, 11, 4):
        threads, truth = othello.threads_for(player), Solver(othello, position)
        while othello.game.legal_moves(position):
            found, margin = (
                othello.search(position, player, threads=threads),
                truth.solve(position).low,
            )
            position = othello.game.play(position, found.move)
            assert found.exact
            assert forced_end(found.score)[0] == margin == -truth.solve(position).low


@pytest.mark.thorough
def test_games_do_not_depend_on_jobs_or_on_the_games_before(othello):
    player = othello.built_in("champion").with_default(Limit(nodes=1000))
    rows = RandomOpenings(othello, Pool.TUNING, 0).between(0, 6)
    [forward], [backward] = (
        Arena(othello, jobs).play([Pairing(player, player, order, recorded_plies=64)])
        for jobs, order in ((1, rows), (2, rows[::-1].copy()))
    )
    assert (forward.transcripts == backward.transcripts[::-1]).all()
    assert (forward.transcripts[:, 0] == forward.transcripts[:, 1]).all()


@pytest.mark.thorough
def test_the_champion_gains_from_its_options(othello):
    bare = othello.built_in("champion").weights.with_search(None)
    assert plytune.match("othello", "champion", bare, nodes=3000, games=100).verdict == "stronger"


@pytest.mark.parametrize("solver", [0, 20])
def test_threads_share_the_first_ones_table_and_agree_with_the_solver(othello, solver):
    player = with_options(othello, Limit(seconds=60, threads=2), solver=solver)
    for position in endgames(othello, SHARED_MOVES + 1, SHARED_MOVES + 2, 4):
        threads, truth = othello.threads_for(player), Solver(othello, position)
        found = othello.search(position, player, threads=threads)
        after = othello.game.play(position, found.move)
        assert forced_end(found.score)[0] == truth.solve(position).low == -truth.solve(after).low
        assert threads[0]["table"]["stamp"].any()
        assert not threads[1]["table"]["stamp"].any()
        assert not threads[0]["claims"].any()


def test_a_move_that_another_thread_is_searching_comes_last(othello):
    def take_all(thread, other, row, taken):
        position = load_position(row)
        total = rules.generate_moves(position, thread.moves[0])
        for index in range(total):
            thread.queues[0, index] = queued(-index, index)
        set_claim(other, rules.play(position, thread.moves[0, 1]), True)
        for number in range(total):
            taken[number] = pop_unclaimed(thread, position, 0, total - number)

    threads = othello.threads_for(with_options(othello, Limit(seconds=1, threads=2)))
    taken = np.zeros(4, np.int64)
    othello.selective.call(take_all, *threads, othello.pack([othello.game.start()])[0], taken)
    assert taken.tolist() == [0, 2, 3, 1]


@pytest.mark.thorough
def test_a_match_and_an_analysis_take_threads():
    assert plytune.match("othello", "champion@0.002sx2", "random", games=2).wins == 2
    found = plytune.analyze("othello", "f5d6", player="champion", time=0.05, threads=2)
    assert found.move == found.moves["move"][0] == found.line[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plytune.match("othello", "champion", "first", threads=2), "need a --time"),
        (lambda: plytune.match("othello", "champion@1sx2", "first", exact=True), "nor --exact"),
        (lambda: plytune.match("othello", "champion@1sx0", "first"), "from 1 to 64"),
        (lambda: plytune.match("othello", "first", "first", adjudicate=True), "no tablebase"),
        (lambda: plytune.tune("othello", search=True), "--start champion"),
        (lambda: plytune.tune("othello", search=True, start="baseline", depth=3), "Drop --depth"),
        (lambda: plytune.tune("othello", nodes=100), "are for --search"),
        (lambda: plytune.fit("othello", start="champion"), "Add a pattern"),
    ],
)
def test_options_that_do_not_go_together_are_refused(workspace, call, message):
    with pytest.raises(plytune.InputError, match=message):
        call()


@pytest.mark.thorough
def test_a_match_does_not_suggest_a_tune_that_would_be_refused():
    shown = invoke(["match", "othello", "champion", "first", "--nodes", "200", "--games", "20"])
    assert shown.splitlines()[-1] == "Next: plytune tune othello"


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ({"probcut": 1}, "needs 'errors'"),
        ({"probcutt": 1}, "probcut"),
        ({"reductions": -1}, "'reductions' cannot be -1"),
        ({"solver": 1.5}, "'solver' cannot be 1.5"),
        ({"errors": [1, 2]}, "one entry for each of 1 phases"),
        ({"errors": [0]}, "'errors' cannot be 0"),
        ("on", "'search' cannot be 'on'"),
    ],
)
def test_bad_options_in_a_file_are_named(search, message):
    with pytest.raises(plytune.InputError, match=message):
        parse_weights({"game": "othello", "weights": {"mobility": 1}, "search": search})


def test_options_as_people_type_them():
    typed = {" Reductions": 1, "SOLVER": 18.0}
    weights = parse_weights({"game": "othello", "weights": {"mobility": 1}, "Search": typed})
    assert weights.search == SearchOptions(reductions=1.0, solver=18)


def test_the_second_format_opens_whole():
    path = DATA / "format2" / "weights.json"
    stored, weights = json.loads(path.read_text()), Weights.load(path)
    written = json.loads(weights.to_json())
    assert {key: stored["search"][key] for key in written["search"]} == written["search"]
    assert not any(stored["search"][key] for key in stored["search"].keys() - written["search"])
    assert weights.checksum == stored["provenance"]["checksum"]
    assert weights.with_search(None).checksum != weights.checksum


def test_tuning_the_search_keeps_the_weights_and_resumes(workspace, small_budgets):
    job = {"search": True, "start": "baseline", "nodes": 500, "confirm_games": 10}
    plytune.tune("othello", name="extended", games=40, **job)
    extended, unbroken = (
        plytune.tune("othello", name=name, games=80, **job) for name in ("extended", "unbroken")
    )
    tuned, baseline = (
        Weights.load(extended.weights),
        Engine(load_game("othello")).built_in("baseline"),
    )
    assert tuned.checksum == Weights.load(unbroken.weights).checksum
    assert (tuned.weights, tuned.format_version) == (baseline.weights.weights, 2)
    assert {
        row.name: row.value for row in extended.parameters
    }.items() <= tuned.search.numbers.items()
    assert extended.trials["probcut"].nunique() > 2
    assert 10 < tuned.search.errors[0] < 100  # a corner is 100, and most squares 1 to 10


def test_fit_goes_on_from_a_start(workspace, small_budgets):
    job = {"features": "patterns", "phases": 2, "depth": 1, "games": 400, "confirm_games": 100}
    fresh, warm = (plytune.fit("othello", start=start, **job) for start in (None, "champion-2"))
    assert plytune.match("othello", warm, fresh, depth=2, games=100).score > 0.8


def test_a_phase_with_no_positions_takes_its_neighbours_errors(othello):
    """Every search from the last phase sees the end, and errors are largest just before it."""
    eight = othello.built_in("champion-2").weights
    twelve = Weights.from_rows(othello.game, [*eight.tables], [[1] * len(eight.tables)] * 12)
    errors = measure_errors(Arena(othello, 1), twelve.with_tables(eight.tables_in(12)), 0).errors
    assert errors[-1] > 2 * np.median(errors)
