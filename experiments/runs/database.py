"""The workspace's SQLite file: making it, and keeping up with moves and with MLflow's releases.

MLflow has no public way to ask whether a database is up to date, or to move an experiment's
artifacts. Only this module knows where its migrations lie and what its tables are called.
"""

import sqlite3
import tempfile
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from plytune_base.errors import InputError

BUSY_SECONDS = 30


def sqlite_uri(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=path.as_posix()).render_as_string()


def copy_database(source: Path, target: Path) -> None:
    """In one transaction, so neither a kill nor another process sees half of it."""
    with _connect(source) as reader, _connect(target) as writer:
        reader.backup(writer)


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
    columns = {"experiments": "artifact_location", "runs": "artifact_uri"}
    with _connect(path) as database, database:
        for experiment, name, old in database.execute(query, [our_tag]).fetchall():
            new = (artifacts / name).as_uri()
            if old != new and old.startswith("file:") and old.endswith(f"/artifacts/{name}"):
                for table, column in columns.items():
                    database.execute(
                        f"UPDATE {table} SET {column} = replace({column}, ?, ?) "
                        "WHERE experiment_id = ?",
                        (old, new, experiment),
                    )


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
