"""What the PLAYER of a command means: the first kind in a table that claims its text."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from evolve.players.abilities import OF_WEIGHTS, Ability
from evolve.players.external import ExternalPlayer
from features.library import Library
from features.weights import Weights
from games.game import Game
from plytune_base.errors import InputError, found_in, tidy, unknown
from search.clock import TimeControl
from search.engine import Engine
from search.player import Limit, Player

PlayerSpec = str | os.PathLike[str] | Weights

_NUMBER = r"-?(?:[0-9]*\.)?[0-9]+"
_CLOCK = rf"(?P<base>{_NUMBER}) *s? *\+ *(?P<increment>{_NUMBER}) *s?"
_TIME = re.compile(rf"(?:{_CLOCK}|(?P<seconds>{_NUMBER}) *s)(?: *x *(?P<threads>[0-9]{{1,9}}))?")


@dataclass(frozen=True)
class Entry:
    """A PLAYER's text, once it has been read."""

    kind: "Kind"
    name: str
    source: str  # the name without its limit
    limit: Limit | None


class Kind(ABC):
    """One way to name a player."""

    @abstractmethod
    def claims(self, source: str) -> bool: ...

    @abstractmethod
    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        """The resolver gives it the entry's name and limit."""

    def rules(self, source: str, game: Game) -> str:
        """The variant of a game that this player knows."""
        return game.name

    def names(self) -> Iterable[str]:
        """Those to suggest after a slip."""
        return ()


class Resolver:
    """It serves one command, and collects the `notes` for it.

    `check_unchanged` raises InputError if weights were tuned for other code than a library has.
    """

    def __init__(
        self, game: Game, kinds: Sequence[Kind], check_unchanged: Callable[[Weights, Library], None]
    ) -> None:
        self._game, self._kinds, self._check_unchanged = game, kinds, check_unchanged
        self._entries: dict[str, Entry] = {}
        self.notes: list[str] = []

    def read(self, spec: str | os.PathLike[str]) -> Entry:
        """A text means the same throughout a command, whatever files or runs appear meanwhile."""
        if (name := os.fspath(spec)) not in self._entries:
            source, limit = split_limit(name)
            if not (kind := self._kind_of(source)):
                raise self._unknown(source)
            self._entries[name] = Entry(kind, name, source, limit)
        return self._entries[name]

    def game_for(self, *specs: PlayerSpec | None) -> str:
        """The game that was asked for, or the variant of it that one of these players needs."""
        asked = self._game.name
        for entry in [self.read(spec) for spec in specs if isinstance(spec, str | os.PathLike)]:
            if (rules := entry.kind.rules(entry.source, self._game)) != asked:
                self.notes.append(
                    f"Course files play by the course's rules, so the game is {rules}."
                )
                return rules
        return asked

    def resolve(
        self, spec: PlayerSpec, engine: Engine, need: Ability = Ability.MOVE, as_start: bool = False
    ) -> Player:
        """A start is measured afresh, so its features may have changed since it was tuned."""
        if isinstance(spec, Weights):
            player = Player(_name_of(spec), spec)
        else:
            entry = self.read(spec)
            found = entry.kind.player(entry, engine, self.notes)
            player = replace(found, name=entry.name, limit=entry.limit)
        if need not in abilities_of(player):
            lacking, others = need.value
            raise InputError(f"{player.name} cannot {lacking}. Name {others}.")
        if player.weights:
            with found_in(player.name):
                if not as_start:
                    self._check_unchanged(player.weights, engine.library)
                reservations = player.weights.check_fits(engine.game, engine.library)
            self.notes += [f"{player.name}: {reservation}" for reservation in reservations]
        return player

    def _kind_of(self, source: str) -> Kind | None:
        return next((kind for kind in self._kinds if kind.claims(source)), None)

    def _unknown(self, source: str) -> InputError:
        if source.lower().endswith(".json"):
            return InputError(f"There is no weights file {source}.")
        named, _, suffix = source.rpartition("@")
        if named and self._kind_of(named):
            return InputError(
                f"{suffix!r} is not a limit. Write {named}@3 for a depth, {named}@0.5s for a "
                f"time a move, or {named}@10+0.1 for a game clock."
            )
        return unknown("player", source, (name for kind in self._kinds for name in kind.names()))


def abilities_of(player: Player) -> frozenset[Ability]:
    if isinstance(player, ExternalPlayer):
        return player.abilities
    return OF_WEIGHTS if player.weights else frozenset({Ability.MOVE})


def split_limit(text: str) -> tuple[str, Limit | None]:
    """`baseline@3`, `@5000n`, `@0.5s`, `@10+0.1` or `@0.5sx2` as the player and its own limit."""
    source, _, suffix = text.rpartition("@")
    if source and re.fullmatch(r"-?[0-9]{1,9}", tidy(suffix)):
        return source, Limit(depth=int(tidy(suffix)))
    if source and (nodes := re.fullmatch(r"([0-9]{1,19}) *n(?:odes)?", tidy(suffix))):
        return source, Limit(nodes=int(nodes[1]))
    if source and (time := _TIME.fullmatch(tidy(suffix))):
        threads = int(time["threads"]) if time["threads"] else None
        if time["seconds"]:
            return source, Limit(seconds=float(time["seconds"]), threads=threads)
        return source, Limit(clock=_clock(time), threads=threads)
    return text, None


def read_clock(text: str | None) -> TimeControl | None:
    """That of `--clock`, where an increment of 0 may be left out."""
    if text is None:
        return None
    written = tidy(str(text))
    if not (found := re.fullmatch(_CLOCK, written if "+" in written else f"{written}+0")):
        raise InputError(f"--clock takes seconds and an increment, as in 10+0.1, not {text!r}.")
    return _clock(found)


def _clock(written: re.Match[str]) -> TimeControl:
    return TimeControl(float(written["base"]), float(written["increment"]))


def _name_of(weights: Weights) -> str:
    origin = (weights.provenance.get(key) for key in ("run", "set"))
    return "/".join(map(str, filter(None, origin))) or "weights"
