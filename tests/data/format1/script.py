"""A user's program, written for release 0.1.0. Every later release must run it as it is.

It writes into the current folder, and reads the samples that lie beside it.
"""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import plytune
from classroom import HostedPlayer

SAMPLES = Path(__file__).parent
PLUGIN = '''
from plytune.plugin import beside, count, feature
from plytune.plugin.konane import Position, empty_squares


@feature("konane", minus_opponent=True)
def buried(position: Position) -> int:
    """Stones with no empty square beside them."""
    return count(position.own & ~beside(empty_squares(position)))
'''

workspace = shutil.copytree(SAMPLES / "workspace", Path("old runs"))
with closing(sqlite3.connect(workspace / "mlflow.db")) as database:
    database.executescript((workspace / "mlflow.sql").read_text())
here = {"workspace": workspace}
small = {"size": 5, "depth": 1, "jobs": 1, **here}

# Positions

legal = plytune.moves("othello", "f5")
assert isinstance(legal, plytune.MovesResult) and set(legal.moves) == {"f4", "d6", "f6"}
counted = plytune.perft("othello", 4)
assert isinstance(counted, plytune.PerftResult) and counted.leaves == 244
solved = plytune.analyze("konane", size=4, solve=True)
assert isinstance(solved, plytune.Analysis) and (solved.outcome, solved.exact) == ("loses", True)
try:
    plytune.moves("othelo")
except plytune.InputError as error:
    assert isinstance(error, ValueError) and "othello" in str(error)
else:
    raise AssertionError("an unknown game was accepted")

# Stored runs and weights

stored = plytune.runs(**here)
assert isinstance(stored, plytune.Table)
assert dict(zip(stored.rows["name"], stored.rows["status"], strict=True)) == {
    **dict.fromkeys(["finished", "tables", "Two sets", "cup"], "finished"),
    "interrupted": "killed",
}
assert list(plytune.runs("Two sets", **here).rows["name"]) == ["mobility", "mobility,corners"]
assert plytune.match("konane", "finished", "Two sets", games=4, **small).games == 4

twins = plytune.match("othello", "tables", SAMPLES / "tables.json", depth=1, games=8, **here)
assert isinstance(twins, plytune.MatchResult) and (twins.pentanomial[2], twins.score) == (4, 0.5)
typed = plytune.Weights(
    game="konane", size=6, weights={"mobility": [40, 100], "corners": [25, -7.5]}
)
twins = plytune.match("konane", typed, SAMPLES / "weights.json", size=6, depth=2, games=40, **here)
assert twins.pentanomial[2] == 20
typed.save(Path("typed.json"))
assert json.loads(Path("typed.json").read_text())["weights"]["corners"] == [25, -7.5]

exported = plytune.export("othello", "tables", out="player.py", **here)
assert isinstance(exported, plytune.ExportResult) and "diagonal_4" in exported.path.read_text()
for name, fact in ("tables", "diagonal_4"), ("Two sets", "corners"), ("cup", "baseline"):
    written = plytune.report(name, out=f"about {name}", **here)
    assert isinstance(written, plytune.FilesResult) and fact in written.paths[0].read_text("utf-8")
assert len(list(workspace.glob("artifacts/*/*/artifacts/report/report.html"))) == 3

with plytune.ui("cup", port=0, **here) as dashboard:
    assert isinstance(dashboard, plytune.Dashboard)
    with build_opener(ProxyHandler({})).open(dashboard.url) as page:
        assert b"MLflow" in page.read()

# A feature of one's own

plugin = Path("mine.py")
plugin.write_text(PLUGIN)
assert "buried" in list(plytune.features("konane", plugin=plugin).rows["name"])
own = {"features": "mobility,buried", "plugin": plugin, "confirm_games": 20, **small}
fitted = plytune.fit("konane", games=100, **own)
tuned = plytune.tune("konane", games=1000, start=fitted.name, **own)
assert isinstance(tuned, plytune.TuneResult) and tuned.validation.games == 20
assert isinstance(tuned.confirmations[0], plytune.Confirmation)
assert {each.against for each in tuned.confirmations} == {"baseline", "start"}
assert list(json.loads(tuned.weights.read_text())["weights"]) == ["mobility", "buried"]

# Experiments

pair = ["mobility", "corners"]
compared = plytune.compare("konane", pair, games=20, **small)
assert isinstance(compared, plytune.ExperimentResult) and set(compared.rows["name"]) == {*pair}
assert set(plytune.ablate("konane", features=pair, games=20, **small).rows["name"]) == {*pair}
assert plytune.select("konane", features=pair, games=20, **small).weights.is_file()
deeper = plytune.depths("konane", "finished", depths="1,2", size=5, games=20, **here)
assert list(deeper.rows["depth"]) == [1, 2]
assert plytune.sweep(SAMPLES / "sweep.toml", games=1000, **here).rows["elo"].notna().sum() == 2
job = plytune.pipeline("konane", out="hand-in", features="mobility", phases=1, games=500, **small)
assert isinstance(job, plytune.PipelineResult) and job.features == ["mobility"]
assert not (workspace / "runs" / f"{job.name}-ablate").exists()  # one feature needs no ablation
assert len(Path("hand-in/evalDescription.txt").read_text("utf-8").split()) >= 450
timed = plytune.bench("konane", jobs=1)
assert isinstance(timed, plytune.BenchResult) and timed.signature == timed.rows["nodes"].sum() > 0

# A class

assert Path("entry/minimax.py").resolve() in map(Path.resolve, plytune.kit("konane", "entry").paths)
with HostedPlayer("konane", "entry/minimax.py", size=4, depth=2, seconds=60) as player:
    player.new_game(side=0, seed=1)
    reply = player.choose(["BWBW", "WBWB", "BWBW", "WBWB"], side=0)
assert reply.fault is None and "".join(reply.rows).count("B") == 7

event = plytune.tournament("konane", ["entry/minimax.py", "finished"], time=60, **small)
assert isinstance(event, plytune.TournamentResult) and event.standings["points"].sum() == 2
assert event.excluded.empty and not event.standings["forfeits"].any()
game = plytune.play("konane", "first", watch="random", size=4, text=True, output=io.StringIO())
assert isinstance(game, plytune.PlayResult) and game.result in ("1-0", "0-1")
