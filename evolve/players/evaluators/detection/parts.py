"""Objects that keep each side's pits, or its stones as bits, in an attribute of their own."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from evolve.players.evaluators.detection.plan import Plan
from evolve.players.evaluators.detection.program import is_same, last_part
from evolve.players.evaluators.detection.specimens import Form, views_of
from evolve.players.evaluators.detection.vocabulary import STORE_NAME, usual_side, words_in
from evolve.players.evaluators.pieces import is_object
from evolve.players.evaluators.reading import Reading
from games.connect_four import ConnectFour
from games.game import Game
from games.kalah import Kalah
from games.kalah.rules import PITS
from games.othello import Othello

_RING = 2 * (PITS + 1)

Members = dict[str, Any]  # by place


def in_parts(made: Any, place: str, game: Game, read: set[str]) -> list[Plan]:
    """`read` are the names that the evaluator may use."""
    members = dict(_members(made, place))
    origin = ""
    if isinstance(game, Kalah):
        shape, facts = "pits", _seeds(members, read) or _ring(members)
    elif isinstance(game, ConnectFour):
        shape, facts = "padded-bits", _columns(members)
    elif isinstance(game, Othello):
        shape, (facts, origin) = "bits", _discs(members, game)
    else:
        return []
    usual, by = views_of(shape, game)[0]
    form = Form(Reading("", shape, "lists", origin or usual, by))
    holders = [(at, each) for at, each in members.items() if any(f"{at}." in p for p in facts)]
    objects = tuple(each for each in holders if is_object(each[1]))
    return [Plan(tuple(facts.items()), (form,), holders=objects)] if facts else []


def _members(value: Any, place: str, depth: int = 3) -> Iterator[tuple[str, Any]]:
    """Within its objects and its pairs too, as a list of two players is."""
    items: Members = vars(value) if is_object(value) else {}
    if isinstance(value, list | dict) and len(value) == 2:
        pair = value.values() if isinstance(value, dict) else value
        items = dict(zip("01", pair, strict=True))
    for name, each in items.items() if depth else ():
        yield f"{place}.{name}", each
        yield from _members(each, f"{place}.{name}", depth - 1)


def _seeds(members: Members, read: set[str]) -> dict[str, str]:
    rows = [
        place
        for place, row in members.items()
        if isinstance(row, list) and len(row) - PITS in (0, 1) and {*map(type, row)} == {int}
    ]
    if len(rows) == 2 and len(members[rows[0]]) > PITS:
        return {place: f"row/{side}" for side, place in enumerate(rows)}
    stores = [
        p for p, v in members.items() if is_same(v, 0) and STORE_NAME.search(p.partition(".")[2])
    ]
    if not rows and len(stores) == 2:  # they are filled in later
        rows = [place for place, row in members.items() if is_same(row, [])]
        if any(last_part(each) in read for each in rows):
            return {}  # nothing tells how long they are, or which way they run
    if len(rows) != 2:
        return {}
    facts = {place: f"pits/{side}" for side, place in enumerate(rows)}
    likeness = [
        sum(SequenceMatcher(None, *pair).ratio() for pair in zip(rows, order, strict=False))
        for order in (stores, stores[::-1])
    ]
    if len(stores) != 2 or likeness[0] == likeness[1]:
        return facts
    stores = stores if likeness[0] > likeness[1] else stores[::-1]
    return {place: f"store/{side}" for side, place in enumerate(stores)} | facts


def _ring(members: Members) -> dict[str, str]:
    """Fourteen objects, or keys of a dictionary, in the order of sowing or with a table of that."""
    rings = {p: v for p, v in members.items() if isinstance(v, list | dict) and len(v) == _RING}
    for place, ring in rings.items():
        keys = list(ring) if isinstance(ring, dict) else list(range(_RING))
        tables = [v for v in rings.values() if isinstance(v, dict)]
        orders = [*filter(None, (_followed(each, keys) for each in tables)), keys]
        first = ring[keys[0]]
        for name, order in product(vars(first) if is_object(first) else [""], orders):
            seeds = [getattr(ring[key], name, None) if name else ring[key] for key in order]
            if {*map(type, seeds)} != {int} or len({*seeds}) != 2:
                continue
            start = int(not seeds[0])  # it may begin with the second side's store
            if [*map(bool, seeds[start:] + seeds[:start])] == ([True] * PITS + [False]) * 2:
                places = (
                    f"{place}.{keys.index(key)}.{name}" for key in order[start:] + order[:start]
                )
                return {
                    each.rstrip("."): "pit/{}/{}".format(*divmod(index, PITS + 1))
                    for index, each in enumerate(places)
                }
    return {}


def _followed(following: dict[Any, Any], keys: list[Any]) -> list[Any]:
    """The keys from the first, if the table leads through them all."""
    order = keys[:1]
    while (key := following.get(order[-1])) in keys and key not in order:
        order.append(key)
    return order if len(order) == len(keys) else []


def _columns(members: Members) -> dict[str, str]:
    names = [place for place, value in members.items() if is_same(value, 0)]
    pair = [k for part in ("pos", "mask") for k in names if part in last_part(k).lower()]
    return dict(zip(pair, ("mine", "squares/12"), strict=True)) if len(pair) == 2 else {}


def _discs(members: Members, game: Game) -> tuple[dict[str, str], str]:
    """And the origin, as its start may be the mirror image of ours."""
    pair = [k for each in game.pieces(game.start()) for k, v in members.items() if is_same(v, each)]
    if len(pair) != 2:
        return {}, ""
    words = words_in(last_part(pair[0]))
    is_mirrored = words == ["1"] or usual_side(words, game) == 1
    facts = dict(zip(pair[:: -1 if is_mirrored else 1], ("squares/1", "squares/2"), strict=True))
    return facts, "top-right" if is_mirrored else "top-left"
