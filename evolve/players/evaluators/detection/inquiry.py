"""The search for the Readings that fit a function.

A Reading is better if the function recognises more of its codes, and then if the leader of the
plain positions scores higher. Where that leaves several, the program's own rules are asked.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from evolve.players.evaluators.detection.forms import Forms
from evolve.players.evaluators.detection.kept_state import KeptState
from evolve.players.evaluators.detection.plan import Plan
from evolve.players.evaluators.detection.positions import Sample
from evolve.players.evaluators.detection.program import Program, last_part
from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.detection.trial import CLEARLY_FITS, Trial
from evolve.players.evaluators.detection.wiring import Wiring
from evolve.players.evaluators.detection.witnesses import Witnesses
from evolve.players.evaluators.reading import DIFFERENCE, OWN, PIECE, Reading
from games.connect_four import ConnectFour
from games.game import Game
from games.plain import PlainGame

MOST_TRIALS = 500  # of one plan, after which no further shape of board is begun
MOST_SEEDS = 4  # sets of codes with which other sides are tried, when none has worked yet


class Merit(NamedTuple):
    known_codes: int
    fits: bool
    heeds_side: bool
    known_sides: int
    fits_clearly: bool
    successes: int
    known_pieces: int


@dataclass(frozen=True, eq=False)
class Candidate:
    plan: Plan
    form: Form  # its reading has all but the feeds
    trial: Trial
    kept: KeptState = field(repr=False)

    @property
    def reading(self) -> Reading:
        return self.trial.reading

    @property
    def whose(self) -> str:
        return self.reading.score or self.trial.verdict[0] or "side"

    @cached_property
    def merit(self) -> Merit:
        trial, (whose, clearness) = self.trial, self.trial.verdict
        fits = whose == (self.reading.score or whose) != ""
        fits |= whose == "side" and self.reading.score in ("mover", DIFFERENCE)
        heeds_side = whose == "side" or not trial.takes_side
        is_clear = clearness >= CLEARLY_FITS
        return Merit(
            *(trial.known_codes, fits, heeds_side, trial.known_sides),
            *(is_clear, trial.successes, trial.known_pieces),
        )

    @property
    def is_good(self) -> bool:
        return self.merit.fits and self.merit.heeds_side


class Inquiry:
    """`given` is what the user has settled. `tried` holds every candidate, in order."""

    def __init__(self, program: Program, given: Reading, game: Game, samples: list[Sample]) -> None:
        self.program, self.given, self.game, self._samples = program, given, game, samples
        self.wiring = Wiring(program, given.name, game)
        self.forms = Forms(program, self.wiring, given, game)
        self.witnesses = Witnesses(program, self.wiring.function, game, samples)
        self.plans = [Plan(given.feeds)] if given.feeds else self.wiring.plans()
        self.tried: dict[Reading, Candidate] = {}
        self.is_way_up_known = True
        self._kept = {plan: KeptState(program, self.wiring, plan, game) for plan in self.plans}

    def best(self) -> list[Candidate]:
        """Those that nothing tells apart, although they score differently."""
        leaders: list[Candidate] = []
        for plan in (each for each in self.plans if not each.unknown):
            most = len(self.tried) + MOST_TRIALS
            for family in self.forms.families(plan):
                found = self._best_in(plan, family)
                leaders = _foremost([*leaders, *found])
                # Among enough shapes one would fit by chance, so the first that it reads stands.
                is_read = any(each.merit.fits or not each.trial.error for each in found)
                is_its_own = bool(family) and self._runs_on_its_start(plan, family[0])
                if is_read or is_its_own or len(self.tried) > most:
                    break
            if leaders and leaders[0].is_good:
                break
        if not leaders:
            return []
        first = leaders[0]
        rivals = [each for each in leaders if each.plan == first.plan]
        if self._has_pits:  # any of its shapes runs, so the one that always works stays in doubt
            rivals += self._usual_rivals(first)
        else:
            rivals = [each for each in rivals if each.reading.board == first.reading.board]
        if len(rivals := _distinct(rivals)) > 1:  # a wrong code or type leaves lines unused
            rivals = [c for c in rivals if not any(c.trial.lines < o.trial.lines for o in rivals)]
        if self.is_usual(rivals[0]) and self.forms.has_usual_parameters:
            return rivals[:1]
        return _distinct(self._witnessed([v for each in rivals for v in self._views(each)]))

    def _runs_on_its_start(self, plan: Plan, form: Form) -> bool:
        """Whether that is the shape of the program's own start position, and nothing fails."""
        shapes = {(s.reading.board, s.reading.by) for s in self.forms.shown_by_start(plan)}
        if (form.reading.board, form.reading.by) not in shapes or self.forms.has_usual_parameters:
            return False
        trial = self._try(plan, form).trial
        return trial.runs and not trial.error

    def _usual_rivals(self, first: Candidate) -> list[Candidate]:
        if not self.forms.has_usual_parameters or self.forms.shown_by_start(first.plan):
            return []
        usual = self._try(first.plan, self.forms.usual)
        return [usual] * (usual.trial.varies and not usual.trial.error)

    def is_usual(self, candidate: Candidate) -> bool:
        """Whether it is read as a feature would be."""
        return replace(candidate.form.reading, name="", score="") == self.forms.usual.reading

    @property
    def _has_pits(self) -> bool:
        return self.game.has_cells and self.game.geometry.counts

    def _best_in(self, plan: Plan, forms: list[Form]) -> list[Candidate]:
        leaders = _foremost(self._varying(plan, forms))
        if self._may_have_other_sides(plan, forms, leaders):
            flag = next((last_part(place) for place, fact in plan.feeds if fact == "side"), "")
            seeds = [c.form for c in leaders[:2]] or forms[:MOST_SEEDS]
            seeds = forms if self._has_pits else seeds
            others = [f.but(sides=s) for f in seeds for s in self.forms.codebook.sides(f, flag)]
            leaders = _foremost([*leaders, *self._varying(plan, others)])
            if leaders and (sides := leaders[0].reading.sides):
                again = self._varying(plan, [each.but(sides=sides) for each in forms])
                leaders = _foremost([*leaders, *again])
        if not leaders or plan.forms:
            return leaders
        # Lists may run where tuples were meant, and skip some of the code.
        retyped = (self._try(plan, f) for f in self.forms.typed(leaders[0].form.but(type="")))
        return _foremost([*leaders, *(each for each in retyped if each.trial.varies)])

    def _may_have_other_sides(
        self, plan: Plan, forms: list[Form], leaders: list[Candidate]
    ) -> bool:
        """Other than the codes of the pieces, or those of the game."""
        if self.given.sides or isinstance(self.game, PlainGame) or not forms:
            return False
        if leaders and leaders[0].is_good and not leaders[0].trial.takes_side:
            return False
        if leaders and leaders[0].trial.verdict[0].endswith("side"):
            reading = leaders[0].reading
            has_codes = reading.sides or reading.cells or reading.board == OWN
            return PIECE in reading.cells or not has_codes
        reading, last = forms[0].reading, next(reversed(self.tried.values())).trial
        is_a_guess = reading.cells and reading.board != "rows" and not plan.forms
        if is_a_guess and not (leaders or last.runs):
            return False  # it is the shape that is wrong
        facts = {fact for _, fact in plan.feeds + self._kept[plan].feeds(forms[0])}
        is_keyed = any(
            each.reading.board == "sides-dict" and not each.reading.sides for each in forms
        )
        return is_keyed or not facts.isdisjoint({"side", "other", "mover"})

    def _varying(self, plan: Plan, forms: list[Form]) -> list[Candidate]:
        """Each in the first type of container with which its score depends on the position."""
        found: list[Candidate] = []
        for form in forms:
            candidates = (c for each in self.forms.typed(form) for c in self._ways_up(plan, each))
            if chosen := next((each for each in candidates if each.trial.varies), None):
                if any(chosen.trial.begins_like(each.trial) for each in found):
                    continue
                found.append(chosen)
                if chosen.trial.knows_every_code and chosen.is_good and chosen.merit.fits_clearly:
                    break
        return found

    def _ways_up(self, plan: Plan, form: Form) -> Iterator[Candidate]:
        """One that counts only playable threats finds none on a board that is upside down."""
        yield (candidate := self._try(plan, form))
        may_be_turned = isinstance(self.game, ConnectFour) and form.reading.origin == "top-left"
        if may_be_turned and not candidate.trial.error:
            yield self._try(plan, form.but(origin="bottom-left"))

    def _try(self, plan: Plan, form: Form) -> Candidate:
        settled = {key: getattr(self.given, key) for key in self.given.settings}
        form, feeds = form.but(**settled, name=self.given.name), plan.feeds
        feeds += self._kept[plan].memos
        if not isinstance(self.game, PlainGame):
            feeds += self._kept[plan].feeds(form)
        if PIECE in form.reading.cells and not self.given.feeds:
            feeds += plan.start or self.wiring.objects.start.start
        reading = replace(form.reading, feeds=feeds)
        if reading not in self.tried:
            trial = Trial(self.program.module, reading, self.game, self._samples)
            self.tried[reading] = Candidate(plan, form, trial, self._kept[plan])
        return self.tried[reading]

    def _views(self, candidate: Candidate) -> list[Candidate]:
        plan, least = candidate.plan, candidate.trial.successes
        turned = (self._try(plan, form) for form in self.forms.turned(candidate.form, plan))
        others = (each for each in turned if each.trial.varies and each.trial.successes >= least)
        return list(dict.fromkeys([candidate, *others]))

    def _witnessed(self, found: list[Candidate]) -> list[Candidate]:
        """Those that the program's own rules agree with best, and of them any that fit."""
        if not found[1:]:
            return found
        witnesses, forms = self.witnesses, {c: replace(c.form, reading=c.reading) for c in found}
        support = {
            each: (witnesses.support(form), witnesses.hints(form)) for each, form in forms.items()
        }
        if len(set(support.values())) == 1:
            if self.is_usual(found[0]) and not self._has_pits:
                return found[:1]
            self.is_way_up_known = len({each.reading.origin for each in found}) == 1
        found = [each for each in found if support[each] == max(support.values())]
        return [each for each in found if each.merit.fits] or found


def _foremost(candidates: list[Candidate]) -> list[Candidate]:
    """Those of the greatest merit, in order. Only those with the most codes are tried in full."""
    most = max((each.trial.known_codes for each in candidates), default=0)
    candidates = [each for each in dict.fromkeys(candidates) if each.trial.known_codes == most]
    best = max((each.merit for each in candidates), default=None)
    return [each for each in candidates if each.merit == best]


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Readings that give the same scores are one reading."""
    found: list[Candidate] = []
    for each in candidates:
        if not any(each.trial.plays_like(o.trial, each.whose, o.whose) for o in found):
            found.append(each)
    return found
