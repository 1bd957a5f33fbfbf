"""What the Konane assignment asks of the hand-in's form."""

import re

from classroom.grading.excerpts import excerpt_at, excerpt_of
from classroom.grading.program import Program
from classroom.grading.verdicts import Failed, Skipped, Undecided
from classroom.submissions.sources import source_of
from evolve.play.trees import Case, Node
from plytune_base.errors import InputError
from plytune_base.reading import read_text

FEWEST_WORDS, MOST_WORDS = 200, 1400  # a double-spaced page with a heading, and two full ones

_REMARK = re.compile(
    r"(?m)^[ \t]*#(?!!|.*coding[:=])(.*)|[\"']{3}([\s\S]*?)[\"']{3}|^(__authors?__.*)"
)
_AUTHOR = r"(?:authors?|partners?|members?|students?|names?|group|team)(?:\(s\)| ?\d)?"
_MADE = r"written|created|made|submitted|coded|code|done|completed|modified|edited|implemented"
_LABELLED = re.compile(
    rf"(?i)(?:(?:(?:my|our|your|full|student|partner|group|team)(?:'?s)? )?{_AUTHOR}_* *[:=-]"
    rf"|@{_AUTHOR}|(?:(?:{_MADE}) )?by\b:?)\W*(\w.*)"
)
_BLANK = re.compile(r"(?i)(your|insert|todo|tbd|xxx|name|first ?name)\b.*|_+.*|.*\bhere\W*")
_NAME = r"(?:[^\W\d_][\w.'\u2019-]* ){1,3}[^\W\d_][\w'\u2019-]*"
_SUBJECT = re.compile(
    r"(?i)konane|minimax|player|alpha|search|game|assignment|project|homework|lab\b|intelligence"
    r"|science|college|university|checkers|\.py\b|\b(file|classes|date|due)\b"
)
_CREDIT = re.compile(  # a line about somebody else's work
    r"(?i)\b(based|adapted|inspired|follows?|from|see|source|references?|book|edition|chapter"
    r"|starter|scaffold|provided|original|thanks|dr|prof(essor)?|instructor|teacher)\b"
)
_TITLE_WORD = re.compile(r"(?i)^\w{3,}ing\b|\b(the|of|about|to|in|on|for|with|an?|this|is)\b(?!\.)")


def inherits(program: Program) -> str:
    case = Case(Node(program.game, program.game.start()), 1)
    ancestors = program.ask(host := program.ready(case), case, "ancestors")["names"]
    has = {"Player": "Player" in ancestors, "Konane": bool({"Konane", "Game"} & {*ancestors})}
    if missing := [name for name, is_there in has.items() if not is_there]:
        raise Failed(f"{host.name} does not inherit from {' or from '.join(missing)}.")
    return f"{host.name} inherits from both."


def names(program: Program) -> str:
    if program.submission.path is None:
        raise Failed("There is no file.")
    source = source_of(program.submission.path)
    if not re.search(r"\bdef\s+\w+\s*\(", source):
        raise Skipped("The file holds no program.")
    lines = _heading(source)
    own = [line for line in lines if not _CREDIT.search(line)]
    labelled = (found[1].strip(" \"'") for line in lines if (found := _LABELLED.match(line)))
    if name := next((n for n in labelled if _may_be_name(n) and not _CREDIT.match(n)), None):
        return f"The file is headed: {name[:80]}"
    known = program.submission.name.lower() if program.submission.is_named_by_service else ""
    words = {word.lower() for word in re.findall(r"[^\W\d_]+", " ".join(lines))}
    if sum(len(word) for word in words if word in known) > 0.8 * len(known.replace(" ", "")) > 0:
        return "The student's name heads the file."
    parts = {line: _parts(line) for line in own}
    # With no label, a name is sure only at the start of a line, and if we know of no other.
    if not known and (name := next((p[0] for p in parts.values() if _is_name(p[0])), None)):
        return f"The file is headed: {name[:80]}"
    unsure = next((line for line in own if any(map(_is_short, parts[line]))), None)
    number = source[: source.find(unsure)].count("\n") + 1 if unsure else 1
    excerpt = excerpt_at(program.submission, program.submission.path.name, number)
    if unsure:
        raise Undecided(f"Is this the student's name? {unsure[:80]}", excerpt=excerpt)
    summary = "No names head the file. Begin it with a line such as: # Authors: Ada Lovelace"
    raise Failed(summary, excerpt=excerpt)


def description(program: Program) -> str:
    if (path := program.submission.description) is None:
        raise Failed("There is no evalDescription.txt.")
    if path.suffix.lower() not in (".txt", ".md", ""):
        raise Undecided(f"{path.name} is not plain text, so a person must judge its length.")
    try:
        text = read_text(path)
    except InputError:
        raise Undecided(f"{path.name} cannot be read as text.") from None
    words = len(text.split())
    if not FEWEST_WORDS <= words <= MOST_WORDS:
        raise Failed(
            f"{path.name} has {words:,} words. One to two pages are taken to be "
            f"{FEWEST_WORDS} to {MOST_WORDS:,}.",
            excerpt=excerpt_of(path.name, text, 1),
        )
    return f"{path.name} has {words:,} words."


def _heading(source: str) -> list[str]:
    """The lines of the comments above the first class or function."""
    head = re.split(r"(?m)^(?:class|def)\s", source)[0]
    text = "\n".join(map("".join, _REMARK.findall(head)))
    lines = (line.strip(" \t*#=-_.") for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("%")]  # a notebook's marks


def _parts(line: str) -> list[str]:
    return [each.strip(" \t.") for each in re.split(r"[,&(;:|/]|\band\b| - |\s\d", line)]


def _may_be_name(text: str) -> bool:
    return not (_SUBJECT.search(text) or _BLANK.fullmatch(text))


def _is_short(text: str) -> bool:
    return _may_be_name(text) and re.fullmatch(rf"{_NAME}|[^\W\d_]+", text) is not None


def _is_name(text: str) -> bool:
    words = text.split()
    is_capitalised = len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()
    return is_capitalised and _is_short(text) and not _TITLE_WORD.search(text)
