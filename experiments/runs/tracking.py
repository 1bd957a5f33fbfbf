"""MLflow: an experiment for each game unless one is named, and a run for each job."""

import atexit
import logging
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock

from experiments.runs.database import (
    anchored,
    copy_database,
    follow_move,
    is_in_a_workspace,
    place_artifacts,
    sqlite_uri,
    update_schema,
)
from experiments.runs.ownership import if_idle, place_of, remote_uri, user_name
from experiments.runs.system_errors import is_unanswered, tolerating_system_errors
from experiments.runs.workspace import Workspace, folder_name
from games import USER_GAMES
from plytune_base.errors import InputError

if TYPE_CHECKING:
    from mlflow.entities import Experiment, Run

# MLflow reads these as it is imported. A user's own setting wins.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    # The defaults wait many minutes for a server that is gone or silent.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
}
# These log each migration, each retry, and the traceback of an error that is raised anyway.
CHATTY_LOGGERS = ("alembic", "urllib3.connectionpool", "mlflow.store.db.utils")
KIND_TAG, PARENT_TAG = "plytune.kind", "mlflow.parentRunId"
BUILT_IN_TAG = "plytune.built_in"  # whether the rules were plytune's own
OPENINGS_TAG = "plytune.openings"  # their kind; runs without it had random ones
DESCRIPTION_TAG = "mlflow.note.content"
# An experiment names its chart's axis. The children that are rows of its table have its id, their
# row's number, and a rounded Elo for their bars.
AXIS_TAG, ROW_TAG = "plytune.axis", "plytune.row_of"
ROW_METRIC, BAR_METRIC = "row", "elo_rounded"
CONCLUDED_TAG = "plytune.concluded"  # when an experiment reached its result, in MLflow's time
ANSWER_FILE = "answer.html"  # the artifact that its link opens
DATABASE_SERVERS = ("postgresql", "mysql", "mssql")
FLUSH_SECONDS, RETRY_SECONDS = 3, 120


def trackers(workspace: Workspace, private_first: bool = False) -> "Iterator[Tracker]":
    """The stores that there are to read, each opened only when it is reached."""
    exists = {False: bool(remote_uri()), True: workspace.database.exists()}
    for private in (private_first, not private_first):
        if exists[private]:
            yield Tracker(workspace, private)


class Tracker:
    """The workspace's own database, or unless `private` the store that MLFLOW_TRACKING_URI names.

    Even reading takes some writing. For a read-only workspace that goes to a temporary `folder`,
    which holds a copy of the database.
    """

    def __init__(self, workspace: Workspace, private: bool = False) -> None:
        for name, value in ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        from mlflow import MlflowClient  # takes over a second, so only when it is needed

        for name in CHATTY_LOGGERS:
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self.workspace = workspace
        self.folder = workspace.folder if workspace.is_writable else _temporary_folder()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._setup_lock = FileLock(self.folder / "setup.lock")
        shared = None if private else remote_uri()
        self.is_shared = shared is not None
        with self._setup_lock:
            self.uri = anchored(shared) if shared else self._prepare_database()
            _check_connects(self.uri)
            self.client = MlflowClient(self.uri, registry_uri=self.uri)
        self.is_served = self.uri.startswith("http")
        self._bury_dead_runs()

    def start(self, game: str, name: str, kind: str, tags: Mapping[str, str]) -> "TrackedRun":
        """A child joins its parent's experiment, and a job the one named for it or its game."""
        tags = {KIND_TAG: kind, BUILT_IN_TAG: str(game not in USER_GAMES), **tags}
        start_in = partial(self._start_in, name=name, tags=tags)
        if PARENT_TAG in tags:
            parent = self.client.get_run(tags[PARENT_TAG])
            return start_in(self.client.get_experiment(parent.info.experiment_id))
        # With logins, only its creator may add to an experiment, so everyone else gets their own.
        common = os.environ.get("MLFLOW_EXPERIMENT_NAME") or game
        personal = f"{common}-{user_name()}"
        for experiment in (common, personal):
            with ignoring("PERMISSION_DENIED"):
                return start_in(self._experiment(experiment))
        return start_in(self._experiment(f"{personal}-{place_of(self.workspace)}"))  # a namesake

    def _start_in(self, experiment: "Experiment", name: str, tags: dict[str, str]) -> "TrackedRun":
        run = self.client.create_run(experiment.experiment_id, run_name=name, tags=tags)
        # In a shared database, the experiment has the folder of the workspace that came first.
        own, location = self._artifacts(experiment.name), experiment.artifact_location
        is_anothers = location != own.as_uri() and is_in_a_workspace(location, experiment.name)
        if is_anothers and self.uri.startswith(("sqlite", *DATABASE_SERVERS)):
            place_artifacts(self.uri, run.info.run_id, own)
        return TrackedRun(self, run.info.run_id)

    def find(self, run_id: str | None) -> "TrackedRun | None":
        """The run, unless it was deleted or belongs to another tracking store."""
        # A server with logins does not say whether a run that it refuses exists.
        with ignoring("RESOURCE_DOES_NOT_EXIST", "PERMISSION_DENIED"):
            if run_id and self.client.get_run(run_id).info.lifecycle_stage == "active":
                return TrackedRun(self, run_id)
        return None

    def search(self, condition: str = "") -> "list[Run]":
        """plytune's runs that meet an MLflow filter, oldest first."""
        experiments = [each.experiment_id for each in _pages(self.client.search_experiments)]
        condition = " and ".join(filter(None, (f"tags.`{KIND_TAG}` like '%'", condition)))
        return _pages(
            partial(self.client.search_runs, experiments, condition, order_by=["start_time ASC"])
        )

    def jobs(self, condition: str = "") -> "list[Run]":
        """Those that are nested under no other."""
        return [run for run in self.search(condition) if PARENT_TAG not in run.data.tags]

    def _experiment(self, name: str) -> "Experiment":
        with self._setup_lock:
            if not self.client.get_experiment_by_name(name):
                # A server chooses its own place for artifacts.
                location = None if self.is_served else self._artifacts(name).as_uri()
                tags = {"mlflow.experimentKind": "custom_model_development"}
                with ignoring("RESOURCE_ALREADY_EXISTS"):  # a classmate was a moment earlier
                    self.client.create_experiment(name, location, tags)
            experiment = self.client.get_experiment_by_name(name)
            assert experiment
            if experiment.lifecycle_stage == "deleted":
                self.client.restore_experiment(experiment.experiment_id)
            return experiment

    def _artifacts(self, experiment: str) -> Path:
        return self.workspace.artifacts / folder_name(experiment)

    def _prepare_database(self) -> str:
        """Returns its URI."""
        database = self.folder / self.workspace.database.name
        if database != self.workspace.database:
            copy_database(self.workspace.database, database)
        update_schema(database)
        follow_move(database, self.workspace.artifacts, KIND_TAG)
        return sqlite_uri(database)

    def _bury_dead_runs(self) -> None:
        """Mark as killed the runs of this workspace whose process died without saying so."""
        for run in self.search("attributes.status = 'RUNNING'"):
            # On a full or read-only disk it can wait.
            with tolerating_system_errors(), if_idle(self.workspace, run) as name:
                if name and (info := self.client.get_run(run.info.run_id).info).status == "RUNNING":
                    last_sign = max(int(1000 * self.workspace.last_written(name)), info.start_time)
                    self.client.set_terminated(info.run_id, "KILLED", info.end_time or last_sign)


class TrackedRun:
    """One MLflow run. Metrics are sent in batches, so that logging costs next to nothing."""

    def __init__(self, tracker: Tracker, run_id: str) -> None:
        self.tracker, self.run_id = tracker, run_id
        self._client = tracker.client
        self._unsent: list[Any] = []
        self._due_at = time.monotonic() + FLUSH_SECONDS

    def read(self) -> "Run":
        return self._client.get_run(self.run_id)

    def log_params(self, params: Mapping[str, Any]) -> None:
        from mlflow.entities import Param

        entries = [Param(key, _as_text(value)) for key, value in params.items()]
        self._client.log_batch(self.run_id, params=entries)

    def set_tags(self, tags: Mapping[str, str]) -> None:
        from mlflow.entities import RunTag

        self._client.log_batch(self.run_id, tags=[RunTag(*each) for each in tags.items()])

    def set_tag(self, key: str, value: str) -> None:
        self._client.set_tag(self.run_id, key, value)

    def describe(self, markdown: str, last_line: str) -> None:
        """Write the description, and keep what the user has added to it after `last_line`."""
        old = self._client.get_run(self.run_id).data.tags.get(DESCRIPTION_TAG, "")
        theirs = old.rpartition(last_line)[2].strip()
        self.set_tag(DESCRIPTION_TAG, "\n\n".join(filter(None, (markdown, last_line, theirs))))

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        from mlflow.entities import Metric

        self._unsent += [
            Metric(re.sub(r"[^\w./-]", "_", key), float(value), now(), step)
            for key, value in metrics.items()
        ]
        if time.monotonic() > self._due_at:
            with tolerating_system_errors(self._send_later):
                self.flush()

    def history(self, metric: str) -> dict[int, float]:
        """A metric's latest value at each step."""
        self.flush()
        entries = self._client.get_metric_history(self.run_id, metric)
        return {each.step: each.value for each in sorted(entries, key=lambda e: e.timestamp)}

    def log_text(self, artifact: str, text: str) -> None:
        self._client.log_text(self.run_id, text, artifact)

    def log_file(self, path: Path, folder: str | None = None) -> None:
        self._client.log_artifact(self.run_id, str(path), folder)

    def has(self, artifact: str) -> bool:
        folder = artifact.rpartition("/")[0] or None
        return artifact in [each.path for each in self._client.list_artifacts(self.run_id, folder)]

    def read_text(self, artifact: str) -> str | None:
        if not self.has(artifact):
            return None
        with tempfile.TemporaryDirectory() as downloads:
            path = self._client.download_artifacts(self.run_id, artifact, downloads)
            return Path(path).read_text("utf-8")

    def flush(self) -> None:
        if self._unsent:
            self._client.log_batch(self.run_id, metrics=self._unsent)
        self._unsent, self._due_at = [], time.monotonic() + FLUSH_SECONDS

    @contextmanager
    def running(self) -> Iterator[Self]:
        """Records how the block ends, without hiding a failure behind a second one.

        MLflow shows the end less the start as the duration, so the end is set to give the time
        worked, however often the run is taken up again.
        """
        info, began = self._client.get_run(self.run_id).info, time.monotonic()

        def end(status: str) -> None:
            self.flush()
            worked = round(1000 * (time.monotonic() - began))
            end_time = (info.end_time or info.start_time) + worked
            self._client.set_terminated(self.run_id, status, end_time)

        try:
            self._client.update_run(self.run_id, status="RUNNING")
            yield self
            end("FINISHED")
        except BaseException as error:
            if not is_unanswered(error):
                with suppress(Exception):
                    end("FAILED" if isinstance(error, Exception) else "KILLED")
            raise

    def mark_finished(self) -> None:
        info = self._client.get_run(self.run_id).info
        self._client.set_terminated(self.run_id, "FINISHED", info.end_time)

    def _send_later(self, fault: str) -> None:
        logging.getLogger(__name__).warning("%s Meanwhile the run goes on.", fault)
        self._due_at = time.monotonic() + RETRY_SECONDS


def now() -> int:
    """As MLflow tells the time."""
    return time.time_ns() // 10**6


def _pages(search: Callable[..., Any]) -> list[Any]:
    page = search()
    found = list(page)
    while page.token:
        found += (page := search(page_token=page.token))
    return found


@contextmanager
def ignoring(*error_codes: str) -> Iterator[None]:
    from mlflow.exceptions import MlflowException

    try:
        yield
    except MlflowException as error:
        if error.error_code not in error_codes:
            raise


def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="plytune-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _check_connects(uri: str) -> None:
    """MLflow would retry an absent database server for minutes."""
    from sqlalchemy import create_engine, pool

    if uri.startswith(DATABASE_SERVERS):
        try:
            create_engine(uri, poolclass=pool.NullPool).connect().close()
        except ModuleNotFoundError as error:
            raise InputError(f"MLFLOW_TRACKING_URI needs {error.name}. Install it.") from None


def _as_text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
