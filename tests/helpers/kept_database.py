"""MLflow takes seconds to make a database, so tests copy one that is kept with the kernels."""

from importlib.metadata import version
from tempfile import TemporaryDirectory

from filelock import FileLock

from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from plytune_base.cache import cache_folder
from plytune_base.writing import write_bytes


def kept_database():
    kept = cache_folder() / f"mlflow-{version('mlflow')}.db"
    with FileLock(kept.with_suffix(".lock")):
        if not kept.exists():
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                write_bytes(kept, Tracker(Workspace(folder)).workspace.database.read_bytes())
    return kept.read_bytes()
