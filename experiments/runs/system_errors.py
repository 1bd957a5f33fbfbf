"""Telling a fault of the machine, such as a full disk, from a bug, and putting it in a sentence."""

import errno
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

TRACKING_LIBRARIES = ("mlflow", "sqlalchemy", "alembic")
FREE_SPACE = "Free some space."
DAMAGED = (
    "Restore the workspace's mlflow.db, or move it away: repeating a run's command logs it again."
)
ADVICE = {
    errno.ENOSPC: FREE_SPACE,
    errno.EDQUOT: FREE_SPACE,
    "SQLITE_FULL": FREE_SPACE,
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
    "SQLITE_BUSY": "Close whatever else is writing to it.",
}
REFUSALS = {
    "UNAUTHENTICATED": "The MLflow server wants a login that it knows. Set "
    "MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD.",
    "PERMISSION_DENIED": "The MLflow server does not let your login do that. Ask its "
    "administrator, or unset MLFLOW_TRACKING_URI to log to the workspace.",
}


def explain(error: BaseException) -> str | None:
    """The cause and, if it is known, the fix. None means that the error is no fault."""
    is_from_tracking = _library(error) in TRACKING_LIBRARIES
    if not (is_from_tracking or isinstance(error, OSError | sqlite3.Error)):
        return None
    if is_unanswered(error):
        server = urlsplit(os.environ.get("MLFLOW_TRACKING_URI", "")).netloc.rpartition("@")[2]
        return (
            f"The MLflow server at {server} does not answer. Start it, or unset "
            "MLFLOW_TRACKING_URI to log to the workspace."
        )
    if refusal := REFUSALS.get(getattr(error, "error_code", "")):
        return refusal
    for cause in _chain(error):
        if isinstance(cause, sqlite3.Error):
            code = getattr(cause, "sqlite_errorname", "")
            return f"MLflow's database failed: {cause}. {ADVICE.get(code, '')}".strip()
        if isinstance(cause, OSError) and cause.errno:
            file = cause.filename2 or cause.filename  # of a copy, the target
            place = f"{file}: " if file else "MLflow failed: " * is_from_tracking
            return f"{place}{cause.strerror}. {ADVICE.get(cause.errno, '')}".strip()
    return f"MLflow failed: {error}".partition("\n")[0] if is_from_tracking else str(error)


def is_unanswered(error: BaseException) -> bool:
    """Whether a request to the tracking server got no reply, however often it was tried."""
    return any(
        _library(cause) == "requests" and getattr(cause, "response", None) is None
        for cause in _chain(error)
    )


@contextmanager
def tolerating_system_errors(
    tell: Callable[[str], object] = lambda explanation: None,
) -> Iterator[None]:
    """For work that a job can do without. A fault ends the block, and `tell` hears why."""
    try:
        yield
    except Exception as error:
        if (explanation := explain(error)) is None:
            raise
        tell(explanation)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _library(error: BaseException) -> str:
    return type(error).__module__.partition(".")[0]
