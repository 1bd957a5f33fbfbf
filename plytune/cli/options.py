"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

PLAYER_HELP = (
    "A weights file, a run's name, or a built-in such as baseline or champion. "
    "PLAYER@3 gives it its own depth."
)

Game = Annotated[str, Argument(help="konane, othello, checkers or checkers-classroom.")]
Player = Annotated[str, Argument(help=PLAYER_HELP)]
Position = Annotated[str | None, Argument(help="A position; by default the starting one.")]
RunName = Annotated[str | None, Argument(help="A run's name.")]

Size = Annotated[int | None, Option(help="Konane's board size, from 4 to 8 (the default).")]
Features = Annotated[str, Option(help="Names, core, all or patterns, joined by commas.")]
Phases = Annotated[int, Option(help="Stages of the game, each with its own weights.")]
Depth = Annotated[int, Option(help="Search depth, in plies.")]
Sampler = Annotated[str, Option(help="cmaes, tpe or random.")]
Name = Annotated[str | None, Option(help="The run's name. The same name goes on with that run.")]
Author = Annotated[list[str] | None, Option(help="A name to put on the files. Repeatable.")]
Force = Annotated[bool, Option("--force", help="Overwrite files that plytune did not write.")]
Seed = Annotated[int, Option(help="The same seed gives the same games.")]
Plugin = Annotated[list[Path] | None, Option(help="A file of your own features. Repeatable.")]
Jobs = Annotated[int | None, Option(help="Cores to use; by default all.")]
Cluster = Annotated[str | None, Option(help="Play on the Dask scheduler at this address.")]
Workspace = Annotated[
    Path | None, Option(help="Where runs are kept; by default $PLYTUNE_WORKSPACE or plytune-runs.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
