"""Bringing a run of format 1 to format 2. No other module needs to know the old format.

Opening a workspace upgrades each run's files and then its record. Every step may be repeated, so a
kill loses nothing. A run that is locked or read-only has its record upgraded in memory, which is
all that reading it takes. What format 1 did not store is added when the run's command is repeated.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evolve.players.host.program_files import ProgramFiles
from plytune_base.output_files import enter_in_ledger
from plytune_base.reading import read_bytes
from plytune_base.writing import write_bytes, write_text

if TYPE_CHECKING:
    from experiments.runs.tracking import TrackedRun
    from experiments.runs.workspace import RunRecord
    from features.plugin_code import Plugin
    from games.game import Game

FORMAT_VERSION = 2
UNNOTED_CHAMPIONS = {"othello": 2}  # before runs noted their champion's number. Others were 1.
# By file, the checksums of the last champions that runs knew by number and kept no copy of.
LAST_NOTED_CHAMPIONS = {
    "checkers": "9487ba6bd757",
    "checkers-classroom": "3e3e5da49c09",
    "connect-four": "8da103e35ad7",
    "gomoku": "762a2ce7694a",
    "kalah": "761aac9a7d75",
    "konane-4x4": "85301e971d08",
    "konane-5x5": "b64c5b6c828f",
    "konane-6x6": "bf2543d2d0f4",
    "konane-7x7": "557ae3db212d",
    "konane-8x8": "1ba1d8e19061",
    "othello": "07f39049b9d4",
}
EARLIER_OPENINGS = "random"  # the kind of every run that does not name one
RACE_BAR = 0.1  # the likelihood of superiority below which a tune of weights kept its start
RACE_SHARE, FEWEST_RACE_GAMES, MOST_RACE_GAMES = 5, 8, 400  # in the tune of a program
# The defaults of a tune or a pipeline that was begun before starts were raced.
EARLIER_DEPTH, EARLIER_SAMPLER, EARLIER_TUNE_GAMES = 3, "cmaes", 40_000
RESULT_SUFFIXES = (".json", ".csv", ".py")


def upgrade_record(record: "RunRecord") -> "RunRecord":
    """Settings are only ever added, since MLflow cannot change a param."""
    if record.format_version < FORMAT_VERSION:
        record.format_version = FORMAT_VERSION
        record.champion = record.champion or UNNOTED_CHAMPIONS.get(record.game, 1)
        if record.kind == "pipeline":
            record.settings.setdefault("simple", True)
    return record


def noted_champion(game: "Game", number: int) -> Path | None:
    """The file of the champion that a run noted by number, if plytune still has it."""
    from features.champions import CHAMPION, champion_files, load_champion  # too slow for `runs`

    files = champion_files(game)
    if numbered := files.get(f"{CHAMPION}-{number}"):
        return numbered
    latest = files[CHAMPION]
    is_same = load_champion(latest).checksum == LAST_NOTED_CHAMPIONS.get(latest.stem)
    return latest if is_same else None


def upgrade_files(record: "RunRecord", folder: Path) -> None:
    """Write down as steps what the run decided, or would have, by rules that have since changed."""
    steps, table = folder / "steps", folder / "table.json"
    if record.kind == "tune" and not record.attempts:
        if not {"program", "search"} & record.settings.keys():
            write_text(steps / "race-bar.json", str(RACE_BAR))
        elif "program" in record.settings and record.budget:
            games = min(max(record.budget // RACE_SHARE, FEWEST_RACE_GAMES), MOST_RACE_GAMES)
            write_text(steps / f"race-games-{record.budget}.json", str(games))
    if record.kind == "select" and table.exists() and not any(steps.glob("luck-*")):
        write_bytes(steps / f"settled-{record.finished_budget}.json", table.read_bytes())


def forms_of(plugin: "Plugin", record: "RunRecord | None") -> "list[Plugin]":
    """What the run may know the plugin as. Format 1 knew of no packages and no data."""
    if not record or record.attempts:
        return [plugin]
    beside = tuple(each for each in plugin.modules if "/" not in each.file_name)
    return [plugin, replace(plugin, modules=beside, data=())]


def complete_checksums(
    record: "RunRecord", wanted: "RunRecord", plugins: "Sequence[Plugin]"
) -> None:
    """Format 1's covered fewer files. Where they agree with the command's, take the whole ones."""
    short = {
        "plugins": [forms_of(each, record)[-1].code_name for each in plugins],
        "checksum": re.sub(r"\+\w+", "", str(wanted.settings.get("checksum"))),
    }
    for key, value in short.items():
        if not record.attempts and record.settings.get(key) == value != wanted.settings.get(key):
            record.settings[key] = wanted.settings.get(key)
            record.detach()  # MLflow cannot change a param, so the run is logged anew


def complete_ledger(record: "RunRecord", folder: Path, tracked: "TrackedRun | None") -> None:
    """Format 1 had none, but MLflow's copies, which may be on a server, show what the run wrote."""
    if tracked and not record.attempts:
        names = (path.name for path in folder.iterdir() if path.suffix in RESULT_SUFFIXES)
        texts = {name: tracked.read_text(name) for name in names}
        enter_in_ledger(folder, {name: text.encode() for name, text in texts.items() if text})


def upgraded_player(stored: dict[str, Any], record: "RunRecord", folder: Path) -> dict[str, Any]:
    """A tuned program's `player.json` in format 3. The user's files decide, so it is not saved."""
    if stored["format_version"] >= 3:
        return stored
    program, checksum = dict(stored["program"]), str(record.settings.get("checksum"))
    if "words" in program:
        program["kind"] = "gtp" if program.pop("is_gtp") else "engine"
        program["fingerprint"] = program.get("fingerprint") or checksum
    elif "edited" in program:
        program = {"member": program["member"], **_beside_its_modules(program, checksum, folder)}
    return {"format_version": 3, "program": {"kind": "file", **program}}


def _beside_its_modules(program: dict[str, Any], checksum: str, folder: Path) -> dict[str, Any]:
    """Format 1 kept the tuned file alone, so it needs the user's other files just as they were."""
    path, edited = Path(program["path"]), Path(program["edited"])
    copy = folder / "program" / edited.name
    if path == edited and not path.exists():
        return {"main": str(copy), "fingerprint": ProgramFiles.of(copy).fingerprint(), "edits": {}}
    files = ProgramFiles.of(path)
    is_unchanged = checksum.startswith(files.fingerprint().partition("+")[0])
    return {
        "main": str(path),
        "fingerprint": files.fingerprint() if is_unchanged or files.files == (edited,) else "",
        "edits": {str(edited): read_bytes(copy).decode("latin-1")},
    }
