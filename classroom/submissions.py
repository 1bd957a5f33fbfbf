"""What a handed-in file depends on, read without running it."""

from pathlib import Path

from classroom.program_files import ProgramFiles


def fingerprint(file: Path) -> str:
    return ProgramFiles.of(file).fingerprint()
