"""A script that serves MLflow's UI, in one process, for as long as the process of a given id lives.

It watches that process, not a pipe: on Windows, importing numpy hangs while another thread waits
on standard input (numpy issue 24290).
"""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

# On a first visit the UI would give a quarter of the window to a chat panel, and go over to its
# pages for language models at the first click. What the user has chosen since stays.
FIRST_VISIT = b"""<script>
localStorage["mlflow.assistant.fab.autoOpenedOnFirstLoad_v1"] ??= "true";
localStorage["mlflow.workflowType_v1"] ??= '"machine_learning"';
</script>"""


def stop_with(owner: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(0)


def main(owner: str, host: str, port: str) -> None:
    """The store is the one that MLFLOW_TRACKING_URI names."""
    threading.Thread(target=stop_with, args=[psutil.Process(int(owner))], daemon=True).start()
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
    import uvicorn
    from flask import request
    from mlflow.server import app as pages
    from mlflow.server.constants import ARTIFACT_ROOT_ENV_VAR
    from mlflow.server.fastapi_app import app

    # For the experiments that a user makes in the UI.
    os.environ[ARTIFACT_ROOT_ENV_VAR] = Path("mlruns").absolute().as_uri()

    @pages.after_request
    def set_defaults(response: Any) -> Any:
        if request.path == "/" and response.status_code == 200:
            response.direct_passthrough = False
            response.data = response.data.replace(b"</head>", FIRST_VISIT + b"</head>")
        return response

    uvicorn.run(app, host=host, port=int(port))


if __name__ == "__main__":
    main(*sys.argv[1:])
