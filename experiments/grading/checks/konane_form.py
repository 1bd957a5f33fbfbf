"""What the Konane assignment asks of the hand-in's form."""

import re

from experiments.grading.program import Program
from experiments.grading.trees import Case, Node
from experiments.grading.verdicts import Failed, Undecided
from plytune_base.errors import InputError
from plytune_base.reading import read_text

FEWEST_WORDS, MOST_WORDS = 200, 1400  # a double-spaced page with a heading, and two full ones

_REMARK = re.compile(
    r"(?m)^[ \t]*#(?!!|.*coding[:=])(.*)|[\"']{3}([\s\S]*?)[\"']{3}|^(__authors?__.*)"
)
_LABEL = re.compile(
    r"(?im)^[\W_]*"
    r"(?:(?:\w+ )?(?:(?<!file )name|author|student|partner|member|team)\(?s?\)?_* *[:=-]"
    r"|@author|(?:\w+ )?by\b:?)\W*(\w.*)"
)
_BLANK = re.compile(r"(?i)(your|insert|todo|tbd|xxx|name|first ?name)\b.*|_+.*|.*\bhere\W*")
_NAME = r"(?:[^\W\d_][\w.'\u2019-]* ){1,3}[^\W\d_][\w'\u2019-]+"
_SUBJECT = re.compile(
    r"(?i)konane|minimax|player|alpha|search|game|assignment|project|homework|lab\b|intelligence"
)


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
    source = program.submission.path.read_bytes().decode(errors="replace").lstrip("\ufeff")
    head = re.split(r"(?m)^(?:class|def)\s", source)[0]
    header = "\n".join(map("".join, _REMARK.findall(head))).replace("\r", "")
    labelled = [name.strip(" \"'") for name in _LABEL.findall(header)]
    parts = [each.strip(" \t*#=-.") for each in re.split(r"[\n,&(;:]|\band\b| - ", header)]
    likely = [
        *(name for name in labelled if not _BLANK.fullmatch(name)),
        *(each for each in parts if re.fullmatch(_NAME, each) and _is_title_case(each)),
    ]
    if found := [each for each in likely if not (_SUBJECT.search(each) or _BLANK.fullmatch(each))]:
        return f"The file is headed: {found[0][:80]}"
    known = program.submission.name.lower() if program.submission.is_named_by_service else ""
    words = re.findall(r"[^\W\d_]+", header)
    if sum(len(word) for word in {*map(str.lower, words)} if word in known) > 0.8 * len(known) > 0:
        return "The student's name heads the file."
    short = [each for each in parts if re.fullmatch(rf"{_NAME}|[^\W\d_]+", each)]
    if any(not (_SUBJECT.search(each) or _BLANK.fullmatch(each)) for each in short):
        raise Undecided("The file has a heading, but no sure name in it. A person should look.")
    raise Failed("No names head the file. Begin it with a line such as: # Authors: Ada Lovelace")


def description(program: Program) -> str:
    if (path := program.submission.description) is None:
        raise Failed("There is no evalDescription.txt.")
    if path.suffix.lower() not in (".txt", ".md", ""):
        raise Undecided(f"{path.name} is not plain text, so a person must judge its length.")
    try:
        words = len(read_text(path).split())
    except InputError:
        raise Undecided(f"{path.name} cannot be read as text.") from None
    if not FEWEST_WORDS <= words <= MOST_WORDS:
        raise Failed(
            f"{path.name} has {words:,} words. One to two pages are taken to be "
            f"{FEWEST_WORDS} to {MOST_WORDS:,}."
        )
    return f"{path.name} has {words:,} words."


def _is_title_case(name: str) -> bool:
    return name[0].isupper() and name.split()[-1][0].isupper()
