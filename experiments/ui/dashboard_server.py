"""A script that runs `mlflow server` until standard input closes, as it does if plytune dies."""

import os
import signal
import subprocess
import sys
import threading


def stop_when_abandoned() -> None:
    sys.stdin.read()
    # MLflow serves from a child process, so the whole family must go. Asked politely, it
    # would wait for every open browser tab; SQLite survives a kill.
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(os.getpid())], check=False)
    else:
        os.killpg(0, signal.SIGKILL)


def main() -> None:
    threading.Thread(target=stop_when_abandoned, daemon=True).start()
    # The defaults take 16 processes and 2.5 GB.
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
    from mlflow.cli import cli

    cli(["server", "--workers", "1", "--no-serve-artifacts", *sys.argv[1:]])


if __name__ == "__main__":
    main()
