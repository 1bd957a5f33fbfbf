"""Progress: bars in a terminal or a notebook, and a line now and then in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import rich.progress
from rich.console import Console

from evolve.progress import Advance, Progress

LOG_SECONDS, REDRAW_SECONDS = 10, 0.25

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._bars = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(bar_width=20),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeRemainingColumn(compact=True),
            rich.progress.TextColumn("left  {task.fields[status]}", markup=False),
            console=stderr,
            refresh_per_second=4,
            transient=True,
            redirect_stdout=False,
            disable=not stderr.is_terminal,
        )
        self._logged_at = time.monotonic()

    @contextmanager
    def task(self, description: str, total: int, done: int = 0) -> Iterator[Advance]:
        task = self._bars.add_task(description, total=total, completed=done, status="")
        self._bars.start()

        def advance(amount: int) -> None:
            self._bars.advance(task, amount)
            if not stderr.is_terminal and time.monotonic() - self._logged_at > LOG_SECONDS:
                self._log(self._bars.tasks[0])

        try:
            yield advance
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks and stderr.is_terminal:
                self._bars.stop()

    def status(self, message: str) -> None:
        if self._bars.task_ids:
            self._bars.update(self._bars.task_ids[-1], status=message)

    def say(self, message: str) -> None:
        stderr.print(message)

    def _log(self, task: rich.progress.Task) -> None:
        left = "" if task.time_remaining is None else f", {task.time_remaining:.0f} s left"
        self.say(f"{task.description}: {task.percentage:.0f}%{left}  {task.fields['status']}")
        self._logged_at = time.monotonic()


class NotebookProgress(Progress):
    """Bars of plain HTML, which need no widget extension."""

    def __init__(self) -> None:
        from IPython.display import display

        self._display = display({"text/html": ""}, raw=True, display_id=True)
        self._tasks: list[dict[str, Any]] = []
        self._shown_at = 0.0

    @contextmanager
    def task(self, description: str, total: int, done: int = 0) -> Iterator[Advance]:
        task: dict[str, Any] = {"description": description, "total": total, "done": done}

        def advance(amount: int) -> None:
            task["done"] += amount
            if time.monotonic() - self._shown_at > REDRAW_SECONDS:
                self._show()

        self._tasks.append(task)
        self._show()
        try:
            yield advance
        finally:
            self._tasks.pop()
            self._show()

    def status(self, message: str) -> None:
        if self._tasks:
            self._tasks[-1]["status"] = message

    def say(self, message: str) -> None:
        print(message)

    def _show(self) -> None:
        bars = (
            f'<div><progress value="{each["done"]}" max="{each["total"]}"></progress> '
            f"{escape(each['description'])} {escape(each.get('status', ''))}</div>"
            for each in self._tasks
        )
        self._display.update({"text/html": "".join(bars)}, raw=True)
        self._shown_at = time.monotonic()
