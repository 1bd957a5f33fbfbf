"""The names in a download from Canvas, as its `content_zipper.rb` writes them.

A file is `name_[LATE_]USERID_FILEID_file`, or under anonymous grading `[LATE_]anon_ID_FILEID_file`.
"""

import math
import re
import statistics
from collections.abc import Callable, Collection
from dataclasses import dataclass

from classroom.submissions.files import is_archive, is_code

_UPLOAD = r"_(?:(?P<file_id>\d{1,20})_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))" + _UPLOAD)
_NO_DATE = r"(?!20\d\d_[01]?\d_)"
_NAMED = re.compile(r"(?P<late>_(?i:late))?_" + _NO_DATE + r"(?P<id>\d{1,20})" + _UPLOAD)
# A name that is taken gets -1 to -7, and then a UUID. A browser adds " (1)" to a second download.
_REPEAT = re.compile(
    r"(?: ?\(\d+\))?(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?(?=(?:\.[A-Za-z]\w*)+$)"
)


@dataclass(frozen=True)
class Upload:
    student: str
    user_id: str
    file_id: int  # 0 for a text entry or a link
    file: str
    is_late: bool
    is_anonymous: bool = False


def first_name_of(file: str) -> str:
    """`minimax.py`, for `minimax-1.py`."""
    return _REPEAT.sub("", file, count=1)


def canvas_uploads(names: Collection[str], has_player: Callable[[str], bool]) -> dict[str, Upload]:
    """What each of a folder's names says, unless they only look like Canvas's."""
    readings = {name: found for name in names if (found := _readings(name))}
    known = [only.file_id for only, *others in readings.values() if only.file_id and not others]
    typical = statistics.median(known) if known else None
    uploads = {name: _likeliest(found, typical) for name, found in readings.items()}
    programs = {name for name in uploads if is_code(name) or is_archive(name)}
    if not programs or not _are_ids([uploads[name] for name in programs]):
        return {}
    if len({each.user_id for each in uploads.values()}) == 1:
        players = {first_name_of(uploads[name].file) for name in programs if has_player(name)}
        if len(players) > 1 and len(programs) == len(players):
            return {}  # hw_3_1001_ann.py and hw_3_1002_bo.py are two students
    others = [name for name in names if name not in uploads and is_code(name) and has_player(name)]
    entries = [name for name in programs if is_archive(name) or has_player(name)]
    return uploads if not others or len(entries) > len(others) else {}


def _readings(name: str) -> list[Upload]:
    """There are several if the student's name ends in a number, or the file's begins with one."""
    if found := _ANONYMOUS.fullmatch(name):
        return [_upload(found["name"], found, is_anonymous=True)]
    ends = (end for end in range(1, len(name)) if not name[:end].lower().endswith("_late"))
    return [_upload(name[:end], f) for end in ends if (f := _NAMED.fullmatch(name, end))]


def _upload(student: str, found: re.Match[str], is_anonymous: bool = False) -> Upload:
    file_id, file = int(found["file_id"] or 0), found["file"] or ""
    return Upload(student, found["id"], file_id, file, bool(found["late"]), is_anonymous)


def _likeliest(readings: list[Upload], typical_file_id: float | None) -> Upload:
    """The files of one assignment are numbered close together, and groups have small numbers."""
    if typical_file_id:
        return min(readings, key=lambda each: abs(math.log((each.file_id + 1) / typical_file_id)))
    first, *others = readings
    is_group = others and len(first.user_id) <= 3 and others[0].file_id > first.file_id
    return others[0] if is_group else first


def _are_ids(uploads: Collection[Upload]) -> bool:
    """In cs_440_2026_ann.py they are not: a user has one name, and so has a file."""
    users = {(each.user_id, each.student) for each in uploads}
    files = {(str(each.file_id), each.file) for each in uploads}
    return all(2 * len(dict(pairs)) > len(pairs) for pairs in (users, files))  # allowing for strays
