"""Making names: for people, for files, and for contents."""

import hashlib
from collections import Counter
from collections.abc import Iterable


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each repeat."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        candidate = name
        while seen[candidate]:
            seen[name] += 1
            candidate = f"{name} ({seen[name]})"
        seen[candidate] += 1
        distinct.append(candidate)
    return distinct


def legible(text: str) -> str:
    """A file's name, or a program's answer, may hold half a character, which no file can."""
    return text.encode(errors="replace").decode()


def digest_of(content: bytes | str, length: int = 64) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
