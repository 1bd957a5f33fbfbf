"""The workspace's SQLite file: making it, listing it, and keeping up with moves and with MLflow.

MLflow has no public way to ask whether a database is up to date, or to move a run's artifacts, and
it takes seconds to import. Only this module knows where its migrations lie and what its tables are.
"""

import os
import sqlite3
import tempfile
from contextlib import closing
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from experiments.runs.workspace import folder_name
from plytune_base.errors import InputError

BUSY_SECONDS = 30
PLACE_RUN = "UPDATE runs SET artifact_uri = :uri WHERE run_uuid = :run"


def sqlite_uri(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=path.as_posix()).render_as_string()


def anchored(uri: str) -> str:
    """The same store from any working folder, which `sqlite:///mlflow.db` is not."""
    from sqlalchemy import make_url

    if uri.startswith("sqlite:///"):
        url = make_url(uri)
        if url.database and not url.database.startswith((":memory:", "file:")):
            return url.set(database=Path(url.database).absolute().as_posix()).render_as_string()
    path = uri.removeprefix("file:")
    is_folder = ":" not in path and not path.startswith("/") and path != "databricks"
    return Path(path).absolute().as_uri() if is_folder else uri


def copy_database(source: Path, target: Path) -> None:
    """In one transaction, so neither a kill nor another process sees half of it."""
    with _connect(source) as reader, _connect(target) as writer:
        reader.backup(writer)


def read_runs(path: Path, our_tag: str) -> dict[str, Any]:
    """By id and oldest first, the runs with that tag, in the shape that MLflow gives them."""
    query = """
        SELECT run_uuid, name, status, start_time FROM runs JOIN tags USING (run_uuid)
        WHERE key = ? AND lifecycle_stage = 'active' ORDER BY start_time, run_uuid
    """
    tables = {"tags": "tags", "params": "params", "metrics": "latest_metrics WHERE NOT is_nan"}
    runs = {}
    with _connect(path) as database:
        if not database.execute("PRAGMA table_info(runs)").fetchall():  # it is yet to be set up
            return {}
        for run, name, status, start in database.execute(query, [our_tag]):
            info = SimpleNamespace(run_id=run, run_name=name, status=status, start_time=start)
            runs[run] = SimpleNamespace(info=info, data=SimpleNamespace(**{k: {} for k in tables}))
        for kind, table in tables.items():
            for run, key, value in database.execute(f"SELECT run_uuid, key, value FROM {table}"):
                if run in runs:
                    getattr(runs[run].data, kind)[key] = value
    return runs


def update_schema(path: Path) -> None:
    """Make the tables, or migrate those of an older MLflow, which a newer one refuses to open."""
    from alembic.util import CommandError
    from mlflow.db import commands

    if _revision(path) == newest_revision():
        return
    # Done aside, because a kill during the migrations would leave a useless database.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        draft = Path(folder, path.name)
        copy_database(path, draft)
        try:
            commands.main(["upgrade", sqlite_uri(draft)], "mlflow db", standalone_mode=False)
        except CommandError:
            raise InputError(
                "The workspace was last opened with a newer MLflow. Run: pip install -U mlflow"
            ) from None
        copy_database(draft, path)


def follow_move(path: Path, artifacts: Path, our_tag: str) -> None:
    """MLflow stores absolute artifact paths, which go stale when the workspace moves.

    An experiment that has runs, but none with `our_tag`, is the user's own and is left alone.
    """
    query = """
        SELECT experiment_id, experiments.name, artifact_location FROM experiments
        LEFT JOIN runs USING (experiment_id)
        LEFT JOIN tags ON tags.run_uuid = runs.run_uuid AND tags.key = ?
        GROUP BY experiment_id HAVING count(tags.key) > 0 OR count(runs.run_uuid) = 0
    """
    runs = "SELECT run_uuid FROM runs WHERE experiment_id = ? AND instr(artifact_uri, ?) = 1"
    with _connect(path) as database, database:
        for experiment, name, old in database.execute(query, [our_tag]).fetchall():
            folder = artifacts / folder_name(name)
            if old == folder.as_uri() or not is_in_a_workspace(old, name):
                continue
            database.execute(
                "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?",
                (folder.as_uri(), experiment),
            )
            before = Path(url2pathname(urlsplit(old).path))
            for (run,) in database.execute(runs, (experiment, f"{old}/")).fetchall():
                # Otherwise it is the run of another workspace, which logs to this database.
                if (folder / run).exists() or not os.path.exists(before / run):  # noqa: PTH110
                    database.execute(PLACE_RUN, _place(folder, run))
                    _forget_artifact_place(run)


def _forget_artifact_place(run_id: str) -> None:
    """Within a process, MLflow's clients all remember where a run's artifacts were."""
    from mlflow.tracking._tracking_service import utils

    utils._artifact_repos_cache.pop(run_id, None)


def is_in_a_workspace(location: str, experiment: str) -> bool:
    """Whether it is where plytune has an experiment of that name keep its artifacts."""
    return location.startswith("file:") and location.endswith(
        f"/artifacts/{folder_name(experiment)}"
    )


def place_artifacts(uri: str, run_id: str, folder: Path) -> None:
    """Have a new run, in any SQL database, keep its artifacts under `folder`."""
    from sqlalchemy import NullPool, create_engine, text

    patience = {"timeout": BUSY_SECONDS} if uri.startswith("sqlite") else {}
    with create_engine(uri, poolclass=NullPool, connect_args=patience).begin() as connection:
        connection.execute(text(PLACE_RUN), _place(folder, run_id))


def _place(folder: Path, run_id: str) -> dict[str, str]:
    return {"run": run_id, "uri": (folder / run_id / "artifacts").as_uri()}


@cache
def newest_revision() -> str | None:
    from alembic.script import ScriptDirectory

    return ScriptDirectory(str(files("mlflow.store") / "db_migrations")).get_current_head()


def _revision(path: Path) -> str | None:
    from alembic.migration import MigrationContext
    from sqlalchemy import NullPool, create_engine

    engine = create_engine(f"{sqlite_uri(path)}?timeout={BUSY_SECONDS}", poolclass=NullPool)
    with engine.connect() as connection:
        return MigrationContext.configure(connection).get_current_revision()


def _connect(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, timeout=BUSY_SECONDS))
