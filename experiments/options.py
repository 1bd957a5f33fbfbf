"""The options that several jobs take, or that a run logs, each declared once.

A job's own dataclass, in `plytune.options`, adds only a type and a default. This lies below the
reports, which spell the commands that repeat a run, and it must stay light for `--help`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Flag:
    """All that is known of an option, beside its type and its default."""

    help: str = ""
    metavar: str | None = None
    repeats: bool = False  # it may be given several times
    name: str | None = None  # on the command line, where it is then never an argument
    # `module:function` that refuses a number out of range, before a job compiles any plugin.
    check: str | None = None
    is_carried: bool = False  # the suggested next command needs it, to ask about the same thing
    is_logged: bool = False  # a run's param of this name is the value that repeats the run
    is_measured: bool = True  # so a run's weights play with that run's copies of its plugins


CHECK_GAMES = "evolve.play.match:check_games"
COMPILED, EXPORTED = "compiled", "exported"  # the players whose speed a study can go by
TIMED_GAMES = 2000  # to rate a set at equal time, where a game costs many of those at depth 2

# In the order in which a suggested or a repeated command has them.
FLAGS = {
    "size": Flag(
        "The board's size: 4 to 8 in Konane (8), or 7 to 19 in gomoku (15).", is_carried=True
    ),
    "plugin": Flag(
        "A file with your own features or game. Repeatable.", "FILE", repeats=True, is_carried=True
    ),
    "workspace": Flag(
        "Where runs are kept; by default $PLYTUNE_WORKSPACE or plytune-runs.",
        "DIR",
        is_carried=True,
    ),
    "features": Flag("Names, core, all or patterns, joined by commas.", is_carried=True),
    "program": Flag("Your own program.", is_logged=True),
    "count": Flag("The most features to find.", is_logged=True),
    "phases": Flag(
        "Stages of the game, each with its own weights.",
        check="features.weights:check_phases",
        is_carried=True,
        is_logged=True,
    ),
    "depth": Flag(
        "Search depth, in plies.", check="search.player:Limit", is_carried=True, is_logged=True
    ),
    "depths": Flag("Depths, joined by commas.", is_logged=True),
    "nodes": Flag("Nodes a move.", is_carried=True),
    "time": Flag("Seconds a move.", is_carried=True),
    "clock": Flag(
        "A game clock: seconds, and the increment for each move.", "10+0.1", is_carried=True
    ),
    "time_margin": Flag("By how long a game clock may be overrun.", "SECONDS"),
    "resign": Flag(
        "End a game by the loser's scores, as in movecount=3,score=600.", "RULE", is_carried=True
    ),
    "draw": Flag(
        "End a level game, as in movenumber=34,movecount=8,score=20.", "RULE", is_carried=True
    ),
    "equal_time": Flag(
        "Rate the sets at so many seconds a move, in place of equal depth.",
        "SECONDS",
        check="experiments.studies.judging:check_equal_time",
        is_carried=True,
        is_logged=True,
    ),
    "speed": Flag(
        f"Whose search is timed: the {COMPILED} player's or the {EXPORTED} one's.",
        is_carried=True,
        is_logged=True,
    ),
    "rating_games": Flag("Games to rate each set.", check=CHECK_GAMES, is_logged=True),
    "sampler": Flag("cmaes, spsa, tpe or random.", is_logged=True),
    "repeats": Flag("Independent tunes of each set.", is_logged=True),
    "margin": Flag("The most Elo that may be lost.", is_logged=True),
    "epsilon": Flag("The chance that a move is random.", is_carried=True, is_logged=True),
    "openings": Flag(
        "A file with a position, or its moves, on each line; or level (the default), or random.",
        "FILE",
        is_carried=True,
    ),
    "exact": Flag("Search every move in full, whatever a player's options.", is_carried=True),
    "threads": Flag("Threads for each search; it needs --time.", is_carried=True),
    "adjudicate": Flag("End a checkers game once the tablebase knows its result.", is_carried=True),
    "seed": Flag("The same seed gives the same games.", is_logged=True),
    "games": Flag(check=CHECK_GAMES),
    "confirm_games": Flag("Games in each confirmation match.", check=CHECK_GAMES),
    "memory": Flag("MB for each course file or outside engine."),
    "position": Flag("A position; by default the starting one."),
    "start": Flag("A player to start from.", is_measured=False),  # afresh, with the given code
    "teacher": Flag("The player whose scores a program learns from.", "PLAYER"),
    "sparring": Flag(
        "A player to meet in a fifth of the games that teach tables.", is_measured=False
    ),
}
