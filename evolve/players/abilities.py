"""What a player can do. Each command asks for one of these, and takes any player that has it."""

from enum import Enum


class Ability(Enum):
    """Its value is what a player without it cannot do, and the players that can."""

    MOVE = "move", "another player"
    SEARCH = "search a position", "a player with an evaluator, or an engine"
    SCORE = "score a position: plytune sees no evaluator in it", "weights, a run or a course file"
    WEIGHTS = "give an evaluator: it has no weights", "a weights file, a run or baseline"
    EXPORT = "be exported: it has no evaluator of weights", "a weights file, a run or baseline"
    PARAMETERS = "list a program's parameters", "a course file or an engine, or use --start"
    SOURCE = "show the source of an evaluator", "a course file"


OF_WEIGHTS = frozenset(Ability) - {Ability.PARAMETERS, Ability.SOURCE}
OF_AN_ENGINE = frozenset({Ability.MOVE, Ability.SEARCH, Ability.PARAMETERS})
OF_SOURCE_CODE = OF_AN_ENGINE | {Ability.SCORE, Ability.SOURCE}
