"""What the result of any run offers a script or a notebook, beyond its fields."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from evolve.stats.elo import format_elo
from experiments.runs.history import find_run
from experiments.runs.tracking import TrackedRun, Tracker
from experiments.runs.workspace import Workspace
from features.plugin_code import Plugin
from features.weights import Weights
from plytune_base.errors import InputError

if TYPE_CHECKING:  # every job imports this module, and few of them need these
    import optuna
    import pandas as pd

STUDY_FILE, TRIALS_FILE = "study.log", "trials.csv"


class RunResult:
    name: str
    run_id: str
    _workspace: Workspace
    _plugins: tuple[Plugin, ...]

    @property
    def evaluator(self) -> Weights:
        """The weights that the run found."""
        return Weights.load(self._file("weights.json", "has no weights"))

    @property
    def values(self) -> dict[str, float]:
        """Those weights as numbers, by feature or, with several phases, as `mobility.2`."""
        return self.evaluator.by_label()

    @property
    def curve(self) -> "pd.DataFrame":
        """The learning curve: Elo against `baseline`, by `step`, which is a generation or round."""
        return curve_of(TrackedRun(self._tracker(), self.run_id))

    @property
    def trials(self) -> "pd.DataFrame":
        """A row for each of a tune's trials, with its score and its parameters."""
        import pandas as pd

        return pd.read_csv(self._file(TRIALS_FILE, "kept no trials: only `tune` does"))

    @property
    def study(self) -> "optuna.Study":
        """A tune's Optuna study."""
        import optuna
        from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage

        path = str(self._file(STUDY_FILE, "kept no Optuna study: only `tune` does"))
        # The usual lock is a symbolic link, which Windows lets few users make.
        storage = JournalStorage(JournalFileBackend(path, JournalFileOpenLock(path)))
        return optuna.load_study(study_name=None, storage=storage)

    def _tracker(self) -> Tracker:
        return find_run(self._workspace, self.name)[0]

    def _file(self, name: str, lack: str) -> Path:
        if not (path := self._workspace.run_folder(self.name) / name).exists():
            raise InputError(f"The run {self.name!r} {lack}.")
        return path


def curve_of(run: TrackedRun) -> "pd.DataFrame":
    import pandas as pd

    columns = {key: run.history(f"curve/{key}") for key in ("elo", "elo_low", "elo_high")}
    frame = pd.DataFrame({key: values for key, values in columns.items() if values})
    return frame.sort_index().rename_axis("step").reset_index()


def as_html(
    title: str, tables: Sequence["pd.DataFrame"], png: bytes = b"", notes: Sequence[str] = ()
) -> str:
    parts = [f"<p><b>{escape(title)}</b></p>"]
    parts += [each.to_html(index=False, na_rep="", float_format="{:.4g}".format) for each in tables]
    if png:
        parts.append(as_image(png, "A plot of the result", 600))
    return "\n".join([*parts, *(f"<p>{escape(note)}</p>" for note in notes)])


def as_image(png: bytes, description: str, width: int) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img alt="{escape(description)}" width="{width}" src="{source}">'


def with_intervals(rows: "pd.DataFrame") -> "pd.DataFrame":
    """Each rating and the ends of its interval as one cell."""
    shown = rows.copy()
    for name in [each for each in rows if f"{each}_low" in rows]:
        ends = [shown.pop(f"{name}_{end}") for end in ("low", "high")]
        figures = zip(rows[name].notna(), rows[name], *ends, strict=True)
        shown[name] = [format_elo(*each) if is_rated else "" for is_rated, *each in figures]
    return shown
