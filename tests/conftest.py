import os
import signal
from unittest.mock import patch

import environment  # noqa: F401  # before numba
import pytest
from kept_database import kept_database
from support import COURSE_GAMES, blank_plots, never_wait_for_the_disk, small_fixed_budgets

from experiments.runs.tracking import ENVIRONMENT
from games import load_game
from search.engine import Engine

os.environ.pop("MLFLOW_TRACKING_URI", None)
never_wait_for_the_disk()
# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if "logged_runs" in item.fixturenames:  # it takes seconds, whichever test asks first
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    """The longest tests are in the last folders. Run last, they would leave one worker idle."""
    items.sort(key=lambda item: item.nodeid.split("/")[:2], reverse=True)


@pytest.fixture(params=COURSE_GAMES)
def engine(request):
    return Engine(load_game(request.param))


@pytest.fixture(scope="session", autouse=True)
def short_check_before_export():
    """It would play up to 2,100 games for each player that a test exports."""
    with patch.multiple("experiments.training.weakness", SCREENING_GAMES=20, DECIDING_GAMES=20):
        yield


@pytest.fixture(scope="session")
def empty_database():
    os.environ.update(ENVIRONMENT | os.environ)  # MLflow reads these as it is imported
    from mlflow.store.db import utils

    # MLflow would run all its migrations' files for each new workspace, to learn this one name.
    revision = utils._get_latest_schema_revision()
    with patch.object(utils, "_get_latest_schema_revision", lambda: revision):
        yield kept_database()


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
