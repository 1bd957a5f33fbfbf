"""Numbers, names and lists as a writer would put them."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from string import capwords
from typing import Any, NamedTuple

from evolve.play.match import MatchResult
from evolve.players.resolver import split_limit
from evolve.stats.elo import format_elo
from evolve.stats.faults import NO_VERDICT, with_caveat
from games import SPIEL
from games.game import Game
from reports.document import one_line
from reports.logged import Logged
from search.clock import TIME_MARGIN

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
LONGEST_NAME = 60
TIME_UNITS = (("s", 1), ("ms", 1e-3), ("microseconds", 1e-6), ("nanoseconds", 1e-9))
READING_ELO = (
    "Strength is given in Elo, with a 95% interval in brackets; +100 Elo means scoring about 64%."
)


class Elo(NamedTuple):
    """It cannot be printed without the forfeits and late moves that it rests on."""

    value: float
    low: float
    high: float
    faults: str = ""
    is_void: bool = False  # if they may have decided it

    def __str__(self) -> str:
        return with_caveat(format_elo(self.value, self.low, self.high), self.faults)

    @property
    def cell(self) -> str:
        return str(self).replace(" Elo", "")

    @property
    def sign(self) -> int:
        """0 if it shows nothing."""
        return 0 if self.is_void else (self.low > 0) - (self.high < 0)

    @property
    def caveat(self) -> str:
        """What a sentence adds after a figure that shows nothing."""
        if self.is_void:
            return f", so there is {NO_VERDICT}"
        return "" if self.sign else ", which is inconclusive"

    def overlaps(self, other: "Elo") -> bool:
        return self.low <= other.high and other.low <= self.high


def elo(source: Mapping[str, Any] | MatchResult, column: str = "elo") -> Elo:
    row = vars(source) if isinstance(source, MatchResult) else source
    is_void = row.get("verdict" if column == "elo" else f"{column}_verdict") == NO_VERDICT
    ends = row[f"{column}_low"], row[f"{column}_high"]
    return Elo(row[column], *ends, row.get("caveat") or "", is_void)


def number(amount: int) -> str:
    return NUMBERS[amount] if amount < len(NUMBERS) else f"{amount:,}"


def count(amount: int, noun: str) -> str:
    return f"{number(amount)} {noun}{'' if amount == 1 else 's'}"


def agree(items: Sequence[object], one: str, many: str) -> str:
    return one if len(items) == 1 else many


def join(items: Iterable[object], most: int = 30, last: str = "and") -> str:
    words = list(map(str, items))
    if len(words) > most + 1:
        words[most:] = [count(len(words) - most, "other")]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def brief(text: str, longest: int = LONGEST_NAME) -> str:
    """A user's text, short enough for a sentence."""
    line = one_line(text)
    shortened = textwrap.shorten(line, longest, placeholder="...")
    return shortened if shortened != "..." else f"{line[: longest - 3]}..."


def quoted(name: str) -> str:
    return f'"{brief(name)}"'


def cite(run: Logged) -> str:
    return f"run {quoted(run.name)}"


def game_name(game: Game) -> str:
    return str(game) if game.name.startswith(SPIEL) else capwords(str(game).replace("-", " "))


def describe_refereeing(settings: Mapping[str, Any], players: Sequence[str]) -> list[str]:
    """Sentences on an event's clocks and adjudication, if it had any."""
    clock, sentences = settings.get("clock"), []
    if clock:
        seconds, increment = clock.split("+")
        sentences.append(
            f"A player with no limit in its name had {seconds} s for a game, and {increment} s "
            "more for each move."
        )
    if clock or any(limit and limit.clock for _, limit in map(split_limit, players)):
        margin = float(settings.get("time_margin", TIME_MARGIN))
        sentences.append(f"One that overran its clock by more than {margin:g} s lost the game.")
    results = {"resign": "a win", "draw": "a draw"}
    return sentences + [
        f"A game was adjudicated {result} by the players' own scores, under the rule {rule}."
        for name, result in results.items()
        if (rule := settings.get(name))
    ]


def describe_endings(endings: Mapping[str, int]) -> str:
    return f"The games ended so: {join(f'{how} ({games:,})' for how, games in endings.items())}."


def weight(value: float) -> str:
    if value == 0:
        return "0"
    return f"{value:+,.0f}" if abs(value) >= 100 else f"{value:+.3g}"


def duration(seconds: float) -> str:
    unit, size = next((each for each in TIME_UNITS if seconds >= each[1]), TIME_UNITS[-1])
    return f"{seconds / size:.{1 if seconds < 10 * size else 0}f} {unit}"
