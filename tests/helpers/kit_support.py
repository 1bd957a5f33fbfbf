"""Writing kits to disk, and running them as a student would."""

import os
import subprocess
import sys

from classroom.courses import find_course
from classroom.kit import kit_files
from evolve.players.worker.imports import private_kit_module


def kit_module(course, name):
    return private_kit_module(find_course(course).kit_folder, name)


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def write_kit(folder, course, **options):
    return write_files(folder, kit_files(course, **options))


def run_python(folder, *arguments, stdin=""):
    return subprocess.run(
        [sys.executable, "-B", *arguments],
        cwd=folder,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=60,
        env=os.environ | {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"},
    )
