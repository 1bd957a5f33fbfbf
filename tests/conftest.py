import os
import signal

import pytest
import support  # noqa: F401  # chooses the cache of kernels

from games import GAMES, load_game
from search.engine import Engine

os.environ.pop("MLFLOW_TRACKING_URI", None)
# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=list(GAMES))
def engine(request):
    return Engine(load_game(request.param))


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """MLflow takes seconds to make a database, so tests copy one."""
    from experiments.runs.tracking import Tracker
    from experiments.runs.workspace import Workspace

    return Tracker(Workspace(tmp_path_factory.mktemp("empty"))).workspace.database.read_bytes()


@pytest.fixture
def workspace(tmp_path, monkeypatch, empty_database):
    """An empty workspace, which is the default one, in a working folder of the test's own."""
    folder = tmp_path / "workspace"
    folder.mkdir()
    (folder / "mlflow.db").write_bytes(empty_database)
    monkeypatch.setenv("PLYTUNE_WORKSPACE", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder
