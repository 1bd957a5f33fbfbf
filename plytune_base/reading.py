"""Reading text as people save it."""

import json
import re
from pathlib import Path

from plytune_base.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
# Within a line, any space; also what editors leave unseen, such as an old end-of-file mark.
SPACE = r"(?:[^\S\n]|[\u200b\ufeff\x1a])"

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_KEYBOARD = str.maketrans(dict.fromkeys(_DASHES, "-") | dict.fromkeys("“”„", '"'))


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
    return decode(read_bytes(path))


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows' Western encoding, with `\\n` line ends."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_typed(text: str) -> str:
    """Undo a word processor's dashes and quotes, and make each run of spaces one space."""
    return re.sub(f"{SPACE}++", " ", text.translate(_KEYBOARD))
