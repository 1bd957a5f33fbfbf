"""Writing files so that a crash or a full disk never leaves half of one."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

CHECKSUM_BYTES = hashlib.sha256().digest_size


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file in one step, making its folder if need be."""
    draft = path.with_name(f".plytune-{secrets.token_hex(6)}.tmp")
    try:
        with _blaming(path):
            if path.exists() and not path.is_file():  # a pipe or a device must stay what it is
                raise OSError(errno.EINVAL, "Not an ordinary file")
            path.parent.mkdir(parents=True, exist_ok=True)
            _write_through(draft, "xb", data)
            with suppress(OSError):  # the file is new, or its disk has no permissions
                shutil.copymode(path, draft)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_sealed(path: Path, data: bytes) -> None:
    """Write data after its checksum, for a file that is better made again than misread."""
    write_bytes(path, hashlib.sha256(data).digest() + data)


def read_sealed(path: Path) -> bytes | None:
    """What `write_sealed` wrote, or None if the file is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, data = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
    return data if checksum == hashlib.sha256(data).digest() else None


def append_bytes(path: Path, data: bytes) -> None:
    """Add to a file. A fault can leave a part of `data` there, which its reader must allow for."""
    with _blaming(path):
        _write_through(path, "ab", data)


def _write_through(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """The system's errors name the draft, or no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
