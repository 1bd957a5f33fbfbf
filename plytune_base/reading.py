"""Reading text as people save it."""

import logging
from io import BytesIO, TextIOWrapper
from pathlib import Path

import chardet

from plytune_base.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
# A name or two is too little evidence to tell code pages apart. With cp1250 among these, the Muñoz
# of a Western file can come out as Muńoz, and its ½-½ as no result at all.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def decode(data: bytes, source: Path | str = "The file") -> str:
    """Text with `\\n` line ends. What is not text is left for its parser to refuse."""
    found = chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=ENCODINGS)
    if found["encoding"] == "Windows-1252":  # what any other code page, or a mixture, passes for
        logging.getLogger(__name__).warning(
            "%s is not UTF-8, so it was read as Windows-1252. If that garbles a name, save it as "
            "UTF-8.",
            source,
        )
    return TextIOWrapper(BytesIO(data), found["encoding"] or "utf-8", errors="replace").read()
