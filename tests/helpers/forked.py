"""Commands in processes of their own, forked from one that has already imported the libraries.

Those imports take about four seconds. To test how the command starts or exits, use
`support.run_command` instead.
"""

import multiprocessing
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support import blank_plots, small_fixed_budgets

from experiments.runs.tracking import ENVIRONMENT
from plytune.__main__ import main

PRELOADED = [
    "plytune.api.studies",
    "plytune.api.tuning",
    "mlflow.store.tracking.sqlalchemy_store",
]


class ForkedCommand:
    """As much of `subprocess.Popen` as the tests need. The streams are text, so far."""

    def __init__(self, words, folder):
        os.environ.update(ENVIRONMENT | os.environ)  # MLflow reads these as it is imported
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self._logs = [folder / "stdout", folder / "stderr"]
        for log in self._logs:
            log.touch()
        self._process = context.Process(target=_run, args=(words, dict(os.environ), self._logs))
        self._process.start()

    @property
    def stdout(self):
        return self._logs[0].read_text("utf-8")

    @property
    def stderr(self):
        return self._logs[1].read_text("utf-8")

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        os.kill(self._process.pid, number)

    def kill(self):
        self._process.kill()


@contextmanager
def forked(*words, **options):
    """Start `plytune WORDS --OPTIONS` as under `small_budgets`, and kill it after the block."""
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    with tempfile.TemporaryDirectory() as folder:
        command = ForkedCommand([*map(str, words), *flags], Path(folder))
        try:
            yield command
        finally:
            command.kill()
            command.wait()


def _run(words, environment, logs):
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = words
    for stream, log in zip((sys.stdout, sys.stderr), logs, strict=True):
        os.dup2(os.open(log, os.O_WRONLY), stream.fileno())
    with small_fixed_budgets(), blank_plots():
        main()
