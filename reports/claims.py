"""What the stored figures allow a write-up to say. Every section takes its verdicts from here."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from experiments.options import COMPILED
from experiments.studies.findings import (
    INCONCLUSIVE,
    STAND_IN,
    SUGGESTIVE,
    is_group,
    reading,
    terms_in_words,
)
from plytune_base.errors import WARNING
from reports.logged import Logged, Row
from reports.prose.wording import Elo, elo, number, quoted

TRAININGS = ("tune", "fit")  # the kinds of run that confirm their weights


@dataclass(frozen=True)
class Worth:
    """What one feature adds to a set that differs in nothing else."""

    name: str
    rating: Elo
    verdict: str  # as `reading` gives it
    run: Logged
    to: str = "the rest"

    @property
    def effect(self) -> str:
        effects = {"helps": "helped", "hurts": "did harm", INCONCLUSIVE: "had no measurable effect"}
        effects[STAND_IN] = "can be spared only because it has a stand-in"
        return effects.get(self.verdict, f"has a result that is only {SUGGESTIVE}")

    @property
    def caveat(self) -> str:
        return f", which is only {SUGGESTIVE}" if self.verdict == SUGGESTIVE else self.rating.caveat


def worths(run: Logged) -> list[Worth]:
    """All that an ablation or a comparison measured of single features, the greatest first."""
    if run.kind == "compare":
        found = list(_between_sets(run))
    else:
        singles = (row for row in run.rows if not is_group(row))
        found = [Worth(row["name"], elo(row), reading(row), run) for row in singles]
    return sorted(found, key=lambda each: -each.rating.value)


def headline(source: Logged) -> tuple[Elo, str]:
    """The strength against `baseline`, and its terms, as in "at depth 4"."""
    if source.kind in TRAININGS:
        first = source.result.confirmations[0]
        return elo(first.match), f"at depth {first.depth}"
    return elo(source.metrics), judged_at(source)


def judged_at(run: Logged) -> str:
    """How a study's rating games were limited, as in "at depth 2"."""
    seconds = float(run.params.get("equal_time", 0))
    return f"at {terms_in_words(run.number('depth'), seconds, speed_of(run))}"


def speed_of(run: Logged) -> str:
    return run.params.get("speed", COMPILED)


def whose_strength(source: Logged) -> str:
    """An experiment that tunes each set several times rates the set, and no single tune."""
    if "repeats" in source.params:
        return f"the average of this set's {number(source.number('repeats'))} tunes"
    return "the evaluator"


def warning(note: str) -> str | None:
    """The first sentence of a run's note, if its figures should not be read without it."""
    if note.startswith(WARNING) or " has a bug" in note:
        return note.removeprefix(WARNING).partition(". ")[0].rstrip(".") + "."
    return None


def _between_sets(run: Logged) -> Iterator[Worth]:
    for larger, smaller in permutations(run.rows, 2):
        added = set(larger["features"]) - set(smaller["features"])
        if len(added) == 1 and set(smaller["features"]) < set(larger["features"]):
            gap = _gap(run, larger, smaller)
            yield Worth(added.pop(), elo(gap), reading(gap), run, quoted(smaller["name"]))


def _gap(run: Logged, larger: Row, smaller: Row) -> Row:
    if stored := run.table.get("gaps"):
        return dict(stored[larger["name"]][smaller["name"]])
    # Earlier releases kept only the gaps to the leader, whose margins add up to a safe one.
    value = larger["gap"] - smaller["gap"]
    margin = sum(row["gap_high"] - row["gap"] for row in (larger, smaller))
    verdicts = {("leads", "weaker"): "helps", ("weaker", "leads"): "hurts"}
    verdict = verdicts.get((larger["verdict"], smaller["verdict"]), INCONCLUSIVE)
    return {"elo": value, "elo_low": value - margin, "elo_high": value + margin, "verdict": verdict}
