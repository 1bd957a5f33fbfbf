"""Commands in processes of their own, forked from one that has already imported the libraries.

Those imports take about four seconds. To test how the command starts or exits, use
`support.run_command` instead.
"""

import multiprocessing
import os
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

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

    def __init__(self, words, folder, halts_after):
        os.environ.update(ENVIRONMENT | os.environ)  # MLflow reads these as it is imported
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self._logs = [folder / "stdout", folder / "stderr"]
        for log in self._logs:
            log.touch()
        arguments = words, dict(os.environ), self._logs, halts_after
        self._process = context.Process(target=_run, args=arguments)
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
def forked(*words, halts_after=None, **options):
    """Start `plytune WORDS --OPTIONS` as under `small_budgets`, and kill it after the block.

    It never gets past its first call of `halts_after`, a function's dotted name. So it cannot
    finish before a signal reaches it, however busy the machine is.
    """
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    with tempfile.TemporaryDirectory() as folder:
        command = ForkedCommand([*map(str, words), *flags], Path(folder), halts_after)
        try:
            yield command
        finally:
            command.kill()
            command.wait()


def _run(words, environment, logs, halts_after):
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = words
    for stream, log in zip((sys.stdout, sys.stderr), logs, strict=True):
        os.dup2(os.open(log, os.O_WRONLY), stream.fileno())
    halt = patch(halts_after, _halting(resolve_name(halts_after))) if halts_after else nullcontext()
    with small_fixed_budgets(), blank_plots(), halt:
        main()


def _halting(function):
    def call_and_halt(*arguments, **options):
        function(*arguments, **options)
        while True:
            time.sleep(0.05)

    return call_and_halt
