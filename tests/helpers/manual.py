"""Reads the manual's examples and links from its Markdown, and follows a page as a reader would.

An `sh` block holds a command on each line, which a backslash continues. In a `console` block the
commands begin with `$ `, and the rest is their output, which is not compared because budgets are
cut here. A `python` block is run, or saved if its first line is a comment that names a file.
`# not run in CI: REASON` excuses its own line or, on a line by itself, the rest of the block. As a
script, it follows the given pages in the current folder.
"""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from unittest.mock import patch

from markdown_it import MarkdownIt
from support import ROOT, check_command_line, invoke, small_fixed_budgets

import plytune
from games import GAMES
from plytune.cli import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FROM_THE_WHEEL = [ROOT / "README.md", ROOT / "docs" / "walk-through.md"]
EXCUSE = re.compile(r"# not run in CI: \S")
FILE_NAME = re.compile(r"# ([\w/]+\.py)\n")
ANY_RUN = "my-run"

MOST = {"games": 2, "confirm_games": 2, "depth": 1, "time": 0.2, "rounds": 1}


@dataclass(frozen=True)
class Example:
    language: str
    text: str
    place: str
    is_excused: bool

    @property
    def is_run(self):
        return self.language in ("sh", "python") and not self.is_excused

    @property
    def words(self):
        return shlex.split(self.text, comments=True)


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def examples_in(page):
    """Each shell command, and each other block whole. An indented block has no language."""
    for block in tokens_of(page):
        if block.type not in ("fence", "code_block"):
            continue
        start = block.map[0] + 1
        if block.info not in ("sh", "console"):
            is_excused = bool(EXCUSE.match(block.content))
            yield Example(block.info, block.content, f"{page.name}:{start}", is_excused)
            continue
        excuses_rest, lines = False, block.content.replace("\\\n", "").splitlines()
        for number, line in enumerate(lines, start + 1):
            if block.info == "console" and not line.startswith("$ "):
                continue
            line = line.removeprefix("$ ")
            excuses_rest |= bool(EXCUSE.match(line))
            example = Example(
                "sh", line, f"{page.name}:{number}", excuses_rest or bool(EXCUSE.search(line))
            )
            if example.words:
                yield example


def links_in(page):
    inline = (token for block in tokens_of(page) for token in block.children or ())
    return [link for token in inline if (link := token.attrGet("href") or token.attrGet("src"))]


def anchors_in(page):
    """As GitHub spells them."""
    tokens = tokens_of(page)
    headings = (tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@contextmanager
def small_jobs():
    with ExitStack() as stack:
        for name in COMMANDS:
            stack.enter_context(patch.object(plytune, name, on_a_small_budget(name)))
        yield


def follow(page):
    """Run a page's examples in order, at small budgets. Each may use what earlier ones made."""
    with chdir("."), small_fixed_budgets(), small_jobs():
        variables = {}
        for example in examples_in(page):
            if example.is_run:
                print(f"{example.place}: {example.text}")
                supply_what_it_assumes(example)
                run(example, variables)


def on_a_small_budget(name):
    job = getattr(plytune, name)

    @wraps(job)
    def shrunk(*arguments, **options):
        call = inspect.signature(job).bind(*arguments, **options)
        call.apply_defaults()
        shrink(name, call.arguments)
        result = job(*call.args, **call.kwargs)
        check_nothing_broke(name, result)
        return result

    return shrunk


def check_nothing_broke(name, result):
    """These jobs go on past a broken player or cell, so finishing would prove too little."""
    if name == "tournament":
        assert result.excluded.empty, result.excluded
        assert not result.standings["forfeits"].any(), result.standings
    if name == "grade":
        assert {each for checks in result.rows["checks"] for each in checks.values()} == {"pass"}
    if name == "match":
        assert "forfeited" not in " ".join(result.notes), result.notes
    if name == "sweep" and "error" in result.rows:
        assert result.rows["error"].isna().all(), result.notes


def shrink(name, options):
    if "games" in options and not options.get("records"):
        options["games"] = options["games"] or MOST["games"]
    if name == "tune":
        options["depth"] = None if options["search"] else options["depth"] or MOST["depth"]
        options["minutes"] = None
        options["confirm_games"] = options["confirm_games"] or MOST["confirm_games"]
    for key, most in MOST.items():
        if options.get(key) and not (key == "games" and options.get("records")):
            options[key] = min(options[key], most)
    if options.get("game") == "konane" and (name == "tournament" or options.get("solve")):
        options["size"] = 4
    if name in ("ablate", "select", "pipeline") and not options.get("program"):
        options["features"] = "mobility,corners"  # each one more costs several tunes
    if name == "discover":  # two games could keep no feature, and the page uses the plugin
        options |= {"count": 2, "games": 600}
        options |= {"confirm_games": MOST["confirm_games"]} if options["program"] else {}
    if name == "compare":
        options["sets"] = options["sets"][-2:]
    if "jobs" in options:
        options["jobs"] = 1  # handing out so few games takes longer than playing them
    if name == "play":
        options["text"] = True


def supply_what_it_assumes(example):
    if "examples/" in example.text:
        shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)
    if ANY_RUN in example.text and ANY_RUN not in set(plytune.runs().rows["name"]):
        game = next((word for word in re.findall(r"[\w-]+", example.text) if word in GAMES), None)
        plytune.tune(game or "konane", name=ANY_RUN)


def run(example, variables):
    if example.language == "python":
        if named := FILE_NAME.match(example.text):
            Path(named[1]).write_text(example.text, "utf-8")
        else:
            cell = Path(f".{example.place.replace(':', '-')}.py").resolve()
            cell.write_text(example.text, "utf-8")  # a function's source must be readable
            exec(compile(example.text, cell, "exec"), variables)
        return
    match example.words:
        case ["plytune", *words]:
            *_, last_line = invoke(words).splitlines()
            if last_line.startswith("Next: "):
                check_command_line(last_line.removeprefix("Next: "))
        case ["python", *words]:
            subprocess.run([sys.executable, *words], check=True, stdin=subprocess.DEVNULL)
        case ["cd", folder]:
            os.chdir(folder)
        case _:
            raise ValueError(f"{example.place} cannot run here. Add: # not run in CI: REASON")


if __name__ == "__main__":
    for given in sys.argv[1:]:
        follow(Path(given))
