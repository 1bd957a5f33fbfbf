import os
import signal
from importlib.metadata import version

import pytest
from filelock import FileLock
from support import blank_plots, small_fixed_budgets

from games import GAMES, load_game
from plytune_base.writing import write_bytes
from search.compile.cache import cache_folder
from search.engine import Engine

os.environ.pop("MLFLOW_TRACKING_URI", None)
# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if "logged_runs" in item.fixturenames:  # it takes seconds, whichever test asks first
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    """The longest tests are in the last folders. Run last, they would leave one worker idle."""
    items.sort(key=lambda item: item.nodeid.split("/")[:2], reverse=True)


@pytest.fixture(params=list(GAMES))
def engine(request):
    return Engine(load_game(request.param))


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """MLflow takes seconds to make a database, so tests copy one that is kept with the kernels."""
    from experiments.runs.tracking import Tracker
    from experiments.runs.workspace import Workspace

    kept = cache_folder() / f"mlflow-{version('mlflow')}.db"
    with FileLock(kept.with_suffix(".lock")):
        if not kept.exists():
            tracker = Tracker(Workspace(tmp_path_factory.mktemp("empty")))
            write_bytes(kept, tracker.workspace.database.read_bytes())
    return kept.read_bytes()


@pytest.fixture
def small_budgets():
    """For a test that judges neither strength nor pictures."""
    with small_fixed_budgets(), blank_plots():
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch, empty_database):
    """An empty workspace, which is the default one, in a working folder of the test's own."""
    folder = tmp_path / "workspace"
    folder.mkdir()
    (folder / "mlflow.db").write_bytes(empty_database)
    monkeypatch.setenv("PLYTUNE_WORKSPACE", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder
