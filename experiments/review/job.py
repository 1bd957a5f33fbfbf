"""The job `review`: a player's plain bugs, and then its worst moves."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from random import Random

from evolve.play.arena import Arena
from evolve.players.hosted_program import HostedProgram
from evolve.players.protocols.server import ServedPlayer
from evolve.progress import SILENT, Progress
from experiments.programs.program_code import ProgramCode
from experiments.programs.search_bugs import find_search_bug
from experiments.programs.teacher import Teacher, has_champion, open_teacher
from experiments.review.boards import Boards
from experiments.review.code_bugs import Examination, missed_win_bug
from experiments.review.decisions import Decision, NoMove, in_games, in_records
from experiments.review.evaluators import Inspected, InspectedCode, InspectedWeights
from experiments.review.findings import Bug, Review, to_move
from experiments.review.mistakes import Judge
from experiments.review.score_bugs import constant_bug, win_bug
from experiments.review.symmetry_bugs import symmetry_bugs
from features.champions import CHAMPION
from games.records.record import GameRecord
from games.rules import Position
from search.kernels.structs import MAX_DEPTH
from search.player import Limit, Player

MISTAKES, MOVES = 5, 300
SECONDS = 10.0  # for its moves, and again for a close look at the worst
EXAMINATION_SHARE = 0.2  # of that; the other checks call the evaluator about twice as often again
COMPILED_LEAD, ENGINE_LEAD = 2, 4  # further plies for a teacher whose search is cheap


def review_player(
    arena: Arena,
    player: Player,
    teacher: Player | None = None,
    *,
    against: Player | None = None,
    records: Sequence[GameRecord] = (),
    count: int = MISTAKES,
    moves: int | None = None,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Review:
    """It judges so many `moves` however long that takes, or by default as many as time allows."""
    engine, boards, notes = arena.engine, Boards(arena.engine.game), list[str]()
    seconds = math.inf if moves else SECONDS
    with ExitStack() as stack:

        def served(each: Player) -> ServedPlayer:
            return stack.enter_context(closing(ServedPlayer(engine, each, seed)))

        code: ProgramCode | None = None
        evaluator: Inspected | None = InspectedWeights(engine, player) if player.weights else None
        if isinstance(player, HostedProgram):
            code = stack.enter_context(closing(ProgramCode(engine.game, player)))
            evaluator, notes = InspectedCode(code) if code.can_score else None, list(code.notes)
        if not evaluator:
            notes.append(f"plytune sees no evaluator in {player.name}, so it judged only moves.")
        teacher = teacher or _usual_teacher(arena, player, bool(evaluator), notes)
        judging = stack.enter_context(open_teacher(arena, _with_depth(arena, teacher, player)))
        with progress.task("Looking for bugs", 1):
            bugs = list(_bugs(boards, evaluator, code, judging, seconds, notes))

        if any(bug.kind == "crash" for bug in bugs):
            notes.append("Its moves will be judged once it no longer fails.")
            return Review(player.name, teacher.name, 0, bugs, [], notes)

        reviewed, judge = served(player), Judge(judging)
        if records:
            decisions = in_records(reviewed, records, Random(seed))
        else:
            decisions = in_games(reviewed, served(against) if against else None, Random(seed))
        try:
            _glance(judge, decisions, moves or MOVES, seconds, progress)
        except NoMove as failure:
            bugs.append(_failure_bug(boards, reviewed, failure, can_shrink=bool(code)))
            evaluator = None  # it may fail again in our search
        mistakes = judge.mistakes(evaluator, count, seconds)
    return Review(player.name, teacher.name, len(judge.decisions), bugs, mistakes, notes)


def _usual_teacher(arena: Arena, player: Player, can_score: bool, notes: list[str]) -> Player:
    if has_champion(arena):
        return arena.engine.built_in(CHAMPION)
    own = replace(player, name="its own deeper search", limit=None)
    teacher = own if can_score else arena.engine.built_in("baseline")
    notes.append(
        f"{arena.engine.game} has no champion, so the teacher is {teacher.name}. A stronger "
        "--teacher would find more."
    )
    return teacher


def _with_depth(arena: Arena, teacher: Player, player: Player) -> Player:
    """A teacher searches on from each move, so at the player's own depth it sees a ply further."""
    engine = arena.engine
    depth = (player.limit and player.limit.depth) or engine.usual_depth
    if teacher.weights and engine.slowdown == 1:
        depth = max(depth, engine.usual_depth) + COMPILED_LEAD
    elif not (teacher.weights or isinstance(teacher, HostedProgram)):
        depth += ENGINE_LEAD
    return teacher.with_default(Limit(min(depth, MAX_DEPTH)))


def _bugs(
    boards: Boards,
    evaluator: Inspected | None,
    code: ProgramCode | None,
    teacher: Teacher,
    seconds: float,
    notes: list[str],
) -> Iterator[Bug]:
    if not boards.samples:
        return
    search_bug = code and find_search_bug(code)
    if search_bug:
        yield search_bug
    elif code and code.has_own_search:
        yield from missed_win_bug(boards, code, teacher)
    if code and evaluator:
        examination = Examination(boards, code, EXAMINATION_SHARE * seconds)
        yield from examination.bugs(notes)
        if not examination.is_steady:
            return
    if evaluator:
        yield from constant_bug(boards, evaluator)
        for bug in (*win_bug(boards, evaluator), *symmetry_bugs(boards, evaluator, notes)):
            # Whose score it gives is told from its search, and a faulty one may mislead.
            if not (search_bug and bug.kind in ("win", "colours")):
                yield bug


def _glance(
    judge: Judge, decisions: Iterator[Decision], total: int, seconds: float, progress: Progress
) -> None:
    deadline = None
    with progress.task("Judging its moves", total) as advance:
        for decision in islice(decisions, total):
            judge.glance_at(decision)
            advance(1)
            deadline = deadline or time.monotonic() + seconds  # from now, as the first may compile
            if time.monotonic() > deadline:
                break


def _failure_bug(boards: Boards, player: ServedPlayer, failure: NoMove, can_shrink: bool) -> Bug:
    def fails_alike(position: Position) -> bool:
        return player.answer([position], [], Limit()).reason == failure.reason

    position = failure.position
    if can_shrink and not failure.is_hung:
        position = boards.smallest([position], fails_alike)
    text = f"It gives no move here, and so would lose the game. The cause is this: {failure}."
    return Bug.shown_by("crash", text, boards.game, {position: to_move(boards.game, position)})
