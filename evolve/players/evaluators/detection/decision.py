"""Accepting the one Reading that fits a function, or else saying what the user can do."""

import ast
import math
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evolve.players.evaluators.detection import wording
from evolve.players.evaluators.detection.glue import glue
from evolve.players.evaluators.detection.inquiry import Candidate, Inquiry
from evolve.players.evaluators.detection.program import last_part
from evolve.players.evaluators.detection.trial import CLEARLY_FITS
from evolve.players.evaluators.detection.vocabulary import is_in_order
from evolve.players.evaluators.facts import find_name, value_of
from evolve.players.evaluators.reading import DIFFERENCE, FILE, OWN, Reading
from evolve.players.host.outcomes import LoadError, LoadProblem
from evolve.players.worker.diagnosis import explain_load_error
from games.chess import Chess
from games.frameworks.game import FrameworkGame
from games.plain import PlainGame
from plytune_base.loading.top_level import SKIPPED

MOST_CHOICES = 4
_SIZE_NAME = re.compile(
    r"(?i)n|(board|grid)_?(size|len(gth)?|dim)|(n_?|num_?)?(rows|col(umn)?s)|(row|col(umn)?)_count"
)


class Decision:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._game, self._name = inquiry, inquiry.game, inquiry.given.name
        self._program, self._code = inquiry.program, inquiry.wiring.function.__code__

    def reach(self) -> tuple[Reading, str]:
        """The Reading and a sentence on it, or a LoadError."""
        best = self._inquiry.best()
        if not (best and best[0].merit.fits):
            certain = [c for c in self._inquiry.tried.values() if self._is_certain(c)]
            most = best[0].trial.known_codes if best else 0
            best = [c for c in certain if c.trial.runs and c.trial.known_codes >= most][:1] or best
        errors = (each.trial.error for each in self._inquiry.tried.values())
        if best or isinstance(next(errors, None), IndexError):
            self._check_size(best)
        if not best:
            raise self._unreadable()
        if best[1:] and best[0].merit.fits:
            readings = [replace(c.reading, score=self._as_searched(c.whose)) for c in best]
            raise self._question("fits several readings, which give different scores", readings)
        self._check_state(chosen := best[0])
        reading = replace(chosen.reading, score=self._whose(chosen))
        return reading, self._note(reading, chosen)

    def _is_certain(self, candidate: Candidate) -> bool:
        """Whether a convention says how it is read, whatever its scores."""
        has_side = "side" in dict(candidate.reading.feeds).values()
        if isinstance(self._game, FrameworkGame):
            return has_side or self._game.first_state.rules.style == "easyAI"
        return (
            self._inquiry.is_usual(candidate) and has_side and "side" in self._code.co_varnames[:2]
        )

    def _whose(self, candidate: Candidate) -> str:
        if given := self._inquiry.given.score:
            return given
        (whose, clearness), takes_side = candidate.trial.verdict, candidate.trial.takes_side
        is_clear = clearness >= CLEARLY_FITS
        ignores_side = takes_side and whose and candidate.trial.ignores_side
        if self._is_certain(candidate) and not ignores_side:
            return self._as_searched("side" if takes_side else "mover")
        if isinstance(self._game, FrameworkGame):  # a few random endings may lean by chance
            is_usual = whose == "first"
        else:
            is_plain = isinstance(self._game, PlainGame) and whose == "side"
            is_usual = is_plain or candidate.trial.side_is_a_piece
        is_turned = whose.startswith("-") and not re.search("(?i)cost|penalty|loss", self._name)
        if whose and (is_clear or is_usual) and not is_turned:
            return self._as_searched(whose)
        problem = "scores lower for a side that is plainly ahead"
        scores = ("side", "-side") if takes_side else ("first", "second", "mover", "-mover")
        raise self._question(
            problem if is_turned else "does not show clearly whose score it gives",
            [replace(candidate.reading, score=each) for each in scores],
        )

    def _as_searched(self, whose: str) -> str:
        if whose == "side" and self._is_one_sided:
            return DIFFERENCE
        is_negamax = self._program.is_negamax_leaf(last_part(self._name))
        return whose.replace("side", "mover") if is_negamax else whose

    @property
    def _is_one_sided(self) -> bool:
        """Whether its own search subtracts the opponent's score. The usual form never is."""
        is_usual = self._inquiry.forms.has_usual_parameters
        return not is_usual and self._program.is_subtracted(last_part(self._name))

    def _note(self, reading: Reading, chosen: Candidate) -> str:
        inquiry, game = self._inquiry, self._game
        pair = [value_of(each, self._program.module) for each in reading.cells[1:3]]
        has_order = chosen.form.owners or not pair or is_in_order(pair, self._program, game)
        sentence = wording.describe(reading, game, inquiry.is_way_up_known, bool(has_order))
        if not chosen.trial.varies and not isinstance(game, PlainGame):
            sentence += ", although it gave every position that was tried the same score"
        elif chosen.trial.verdict[0].startswith("-") != reading.score.startswith("-"):
            sentence += "" if isinstance(game, PlainGame) else ", although its scores say otherwise"
        if reading.board == OWN:
            settings = {"score": reading.score}
        else:
            keys = ("origin", "cells", "sides", "score") if reading.cells else ("board", "score")
            settings = {key: value for key, value in reading.settings.items() if key in keys}
        return f"{sentence}. If that is wrong, change it in {self._spelling(settings)}"

    def _spelling(self, settings: dict[str, str]) -> str:
        text = ",".join([self._name, *(f"{key}={value}" for key, value in settings.items())])
        return f"{FILE}:{text}"

    def _check_size(self, best: list[Candidate]) -> None:
        """On a board of another size, it could miss squares without a word."""
        inquiry, game = self._inquiry, self._game
        if isinstance(game, PlainGame) or game.geometry.counts or inquiry.given.board:
            return
        if best and (best[0].reading.board == OWN or inquiry.forms.shown_by_start(best[0].plan)):
            return
        ours = {game.geometry.rows, game.geometry.columns}
        lengths = [
            value
            for name, value in self._program.constants.items()
            if last_part(name) in inquiry.wiring.names_read
            and _SIZE_NAME.fullmatch(last_part(name))
            if type(value) is int and 5 < value < 30
        ]
        is_padded = bool(best) and best[0].reading.board in ("framed", "padded")
        framed = {each + 2 for each in ours} if is_padded else ours
        if len(ours) == 1:  # it may name the side both with its border and without
            ours = framed = ours | framed
        sizes = [*inquiry.wiring.objects.other_sizes, tuple(dict.fromkeys(lengths))]
        for size in (each for each in sizes if not ({*each} <= ours or {*each} <= framed)):
            advice = (
                f" Add --size {size[0]}." if len({*size}) == 1 and size[0] in game.sizes else ""
            )
            board = "x".join(map(str, size)) if size[1:] else f"side {size[0]}"
            raise self._refusal(f"is written for a board of {board}, not for {game}.{advice}")

    def _check_state(self, candidate: Candidate) -> None:
        if isinstance(self._game, FrameworkGame) or self._is_certain(candidate):
            return
        trial = candidate.trial
        stale = candidate.kept.stale(candidate.reading, {code for code, _ in trial.lines})
        stale = [each for each in stale if not trial.only_turns_with(each)]
        if stale and not self._is_harmless(candidate, stale[0].partition(".")[0]):
            problem = f"reads {' and '.join(stale)}, which only its own moves keep up to date"
            raise self._refusal(f"{problem}. {self._glue(candidate.reading, stale)}")
        if not trial.forgets:
            problem = "gives scores that depend on the positions that it scored before"
            raise self._refusal(f"{problem}. {self._glue(candidate.reading)}")

    def _is_harmless(self, candidate: Candidate, place: str) -> bool:
        """Whether the objects that its own moves make get the same scores as ours."""
        scorer, kind = candidate.trial.scorer, dict(candidate.reading.feeds).get(place, "")
        agreed = []
        with suppress(Exception):
            index = self._code.co_varnames.index(place)
            for position, made in self._inquiry.witnesses.replayed(kind.removeprefix("new/")):
                score, arguments = scorer.call(position, 0)
                theirs = scorer.function(*arguments[:index], made, *arguments[index + 1 :])
                agreed.append(math.isclose(score, theirs))
            return bool(agreed) and all(agreed)
        return False

    def _unreadable(self) -> LoadError:
        tried, plans = list(self._inquiry.tried.values()), self._inquiry.plans
        if not plans or plans[0].unknown:
            feeds, unknown = (plans[0].feeds, plans[0].unknown) if plans else ((), ())
            names = " and ".join(map(last_part, unknown)) or "its board"
            advice = self._glue(Reading(self._name, "rows", feeds=feeds), list(unknown))
            return self._refusal(f"needs {names}, and plytune cannot tell what to pass. {advice}")
        first, modules = tried[0], self._program.modules
        if not first.trial.error:
            problem = "gives every position the same score, however its board is laid out"
            if first.reading.board == OWN:
                return self._refusal("gives every position the same score.")
            return self._refusal(f"{problem}. {self._glue(first.reading)}")
        folders = [Path(each.__file__ or "").parent for each in modules]
        failure = explain_load_error(first.trial.error, Path(self._code.co_filename), folders)
        skipped = [
            f"Line {line} of {Path(each.__file__ or '').name} was skipped ({why})."
            for each in modules
            for line, why in vars(each).get(SKIPPED, {}).items()
        ]
        is_lacking = isinstance(first.trial.error, NameError) and skipped
        reason = f"{self._name} fails on every board that was tried, first with {failure.reason}."
        if is_lacking:
            reason = " ".join([reason, *skipped[:2]])
        elif isinstance(self._game, Chess) and _is_of_library(first.trial.error):
            version = self._game.boards.chess.__version__
            reason += f" It may be written for another python-chess than {version}, which runs it."
        elif not self._inquiry.is_usual(first):  # or it has the board that glue would have
            reason += f" {self._glue(first.reading)}"
        line = failure.line or self._code.co_firstlineno
        return LoadError(LoadProblem.CRASHED, reason, failure.path, line)

    def _question(self, problem: str, readings: list[Reading]) -> LoadError:
        """Each spelling has only the keys in which the readings differ."""
        lines, given = [f"{problem}. Name the right one:"], self._inquiry.given.settings
        for reading in readings[:MOST_CHOICES]:
            own = {
                key: value
                for key, value in reading.settings.items()
                if any(other.settings.get(key) != value for other in readings)
            }
            if not reading.sides and any(other.sides for other in readings):
                own["sides"] = "/".join(reading.cells[1:3] or ("True", "False"))
            lines.append(f"    {self._spelling(given | own)}")
            lines.append(f"        {wording.describe(reading, self._game)}")
        return self._refusal("\n".join(lines), LoadProblem.SEVERAL_PLAYERS)

    def _glue(self, reading: Reading, blanks: list[str] | None = None) -> str:
        function = find_name(self._name, self._program.module)
        return glue(reading, function, self._game, blanks or [], self._hint)

    def _hint(self, parameter: str) -> str:
        """What the program does with an argument that the user must make."""
        program, wiring = self._program, self._inquiry.wiring
        if used := sorted(program.attributes_used(wiring.function, parameter)):
            return f"your own object in this position, with its .{', .'.join(used[:3])}"
        call = next(iter(program.calls_of(last_part(self._name))), None)
        return f"as in your own call, {ast.unparse(call)}" if call else "as you would pass it"

    def _refusal(self, words: str, problem: LoadProblem = LoadProblem.NO_PLAYER) -> LoadError:
        code = self._code
        return LoadError(problem, f"{self._name} {words}", code.co_filename, code.co_firstlineno)


def _is_of_library(error: BaseException) -> bool:
    """Whether python-chess lacks something that was asked of it."""
    owner = error.obj if isinstance(error, AttributeError) else None
    home = getattr(owner, "__name__", type(owner).__module__)
    return home.partition(".")[0] == "chess"
