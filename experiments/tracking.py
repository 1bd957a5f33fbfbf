"""MLflow: an experiment for each game, and a run for each job."""

import logging
import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from experiments.workspace import Workspace

if TYPE_CHECKING:
    from mlflow.entities import Run

# MLflow reads these as it is imported. A user's own setting wins.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",  # the default waits minutes for a server that is gone
    "MLFLOW_LOGGING_LEVEL": "WARNING",
}
KIND_TAG, PARENT_TAG = "plytune.kind", "mlflow.parentRunId"
RUN_TAG, TOKEN_TAG = "plytune.run", "plytune.token"  # of the workspace run that owns it
FLUSH_SECONDS = 3


def remote_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def tracking_uri(workspace: Workspace) -> str:
    return remote_uri() or _sqlite_uri(workspace.database)


class Tracker:
    """The workspace's own database, or the server that MLFLOW_TRACKING_URI names."""

    def __init__(self, workspace: Workspace) -> None:
        for name, value in ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        from mlflow import MlflowClient  # takes over a second, so only when it is needed

        logging.getLogger("alembic").setLevel(logging.WARNING)
        self.workspace, self.uri = workspace, tracking_uri(workspace)
        workspace.folder.mkdir(parents=True, exist_ok=True)
        self._setup_lock = FileLock(workspace.folder / "setup.lock")
        with self._setup_lock:
            if not remote_uri():
                self._prepare_database()
            self.client = MlflowClient(self.uri)
        self._bury_dead_runs()

    def experiment_id(self, game: str) -> str:
        with self._setup_lock:
            if experiment := self.client.get_experiment_by_name(game):
                if experiment.lifecycle_stage == "deleted":
                    self.client.restore_experiment(experiment.experiment_id)
                return str(experiment.experiment_id)
            is_served = self.uri.startswith("http")  # a server chooses its own place for artifacts
            location = None if is_served else (self.workspace.artifacts / game).as_uri()
            tags = {"mlflow.experimentKind": "custom_model_development"}
            return self.client.create_experiment(game, location, tags)

    def start(self, game: str, name: str, kind: str, tags: Mapping[str, str]) -> "TrackedRun":
        all_tags = {KIND_TAG: kind, **tags}
        run = self.client.create_run(self.experiment_id(game), run_name=name, tags=all_tags)
        return TrackedRun(self, run.info.run_id)

    def find(self, run_id: str | None) -> "TrackedRun | None":
        """The run, unless it was deleted or belongs to another tracking store."""
        from mlflow.exceptions import MlflowException

        try:
            if run_id and self.client.get_run(run_id).info.lifecycle_stage == "active":
                return TrackedRun(self, run_id)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
        return None

    def search(self, condition: str = "") -> "list[Run]":
        """plytune's runs that meet an MLflow filter, oldest first."""
        experiments = [each.experiment_id for each in self.client.search_experiments()]
        condition = " and ".join(filter(None, (f"tags.`{KIND_TAG}` like '%'", condition)))
        runs: list[Run] = []
        token = None
        while True:
            page = self.client.search_runs(
                experiments, condition, order_by=["start_time ASC"], page_token=token
            )
            runs += page
            if not (token := page.token):
                return runs

    def _prepare_database(self) -> None:
        if self.workspace.database.exists():
            self._follow_move()
            return
        from mlflow.store.db.utils import _initialize_tables, create_sqlalchemy_engine

        # Built aside, because a kill during MLflow's migrations would leave a useless database.
        with tempfile.TemporaryDirectory(dir=self.workspace.folder) as folder:
            draft = Path(folder, "mlflow.db")
            engine = create_sqlalchemy_engine(_sqlite_uri(draft))
            _initialize_tables(engine)
            engine.dispose()
            draft.replace(self.workspace.database)

    def _follow_move(self) -> None:
        """MLflow stores absolute artifact paths, which go stale when the workspace moves."""
        with closing(sqlite3.connect(self.workspace.database, timeout=30)) as database, database:
            query = "SELECT experiment_id, name, artifact_location FROM experiments"
            for experiment, name, old in database.execute(query).fetchall():
                new = (self.workspace.artifacts / name).as_uri()
                if old != new and old.endswith(f"/artifacts/{name}"):
                    for table, column in (
                        ("experiments", "artifact_location"),
                        ("runs", "artifact_uri"),
                    ):
                        database.execute(
                            f"UPDATE {table} SET {column} = replace({column}, ?, ?) "
                            "WHERE experiment_id = ?",
                            (old, new, experiment),
                        )

    def _bury_dead_runs(self) -> None:
        """Mark as killed the runs of this workspace whose process died without saying so."""
        for run in self.search("attributes.status = 'RUNNING'"):
            record = self.workspace.find(run.data.tags.get(RUN_TAG, ""))
            is_ours = record and record.token == run.data.tags.get(TOKEN_TAG)
            if record and is_ours and (lock := self.workspace.try_lock(record.name)):
                try:
                    if self.client.get_run(run.info.run_id).info.status == "RUNNING":
                        self.client.set_terminated(run.info.run_id, "KILLED")
                finally:
                    lock.release()


class TrackedRun:
    """One MLflow run. Metrics are sent in batches, so that logging costs next to nothing."""

    def __init__(self, tracker: Tracker, run_id: str) -> None:
        self.tracker, self.run_id = tracker, run_id
        self._client = tracker.client
        self._unsent: list[Any] = []
        self._sent_at = time.monotonic()

    def log_params(self, params: Mapping[str, Any]) -> None:
        from mlflow.entities import Param

        entries = [Param(key, _as_text(value)) for key, value in params.items()]
        self._client.log_batch(self.run_id, params=entries)

    def set_tag(self, key: str, value: str) -> None:
        self._client.set_tag(self.run_id, key, value)

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        from mlflow.entities import Metric

        now = time.time_ns() // 10**6
        self._unsent += [
            Metric(re.sub(r"[^\w./-]", "_", key), float(value), now, step)
            for key, value in metrics.items()
        ]
        if time.monotonic() - self._sent_at > FLUSH_SECONDS:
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

    def read_text(self, artifact: str) -> str | None:
        folder = artifact.rpartition("/")[0] or None
        if artifact not in [each.path for each in self._client.list_artifacts(self.run_id, folder)]:
            return None
        with tempfile.TemporaryDirectory() as downloads:
            path = self._client.download_artifacts(self.run_id, artifact, downloads)
            return Path(path).read_text("utf-8")

    def flush(self) -> None:
        if self._unsent:
            self._client.log_batch(self.run_id, metrics=self._unsent)
        self._unsent, self._sent_at = [], time.monotonic()

    def reopen(self) -> None:
        self._client.update_run(self.run_id, status="RUNNING")

    def finish(self) -> None:
        self.flush()
        self._client.set_terminated(self.run_id, "FINISHED")

    def abandon(self, error: BaseException) -> None:
        """Record a failure or an interruption, without hiding it behind a second one."""
        with suppress(Exception):
            self.flush()
            status = "FAILED" if isinstance(error, Exception) else "KILLED"
            self._client.set_terminated(self.run_id, status)


def _sqlite_uri(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=path.as_posix()).render_as_string()


def _as_text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
