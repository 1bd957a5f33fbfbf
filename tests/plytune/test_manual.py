"""The README and the pages under docs/ are true to the product."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from manual import FROM_THE_WHEEL, PAGES, anchors_in, examples_in, follow, links_in
from support import ROOT, check_command_line
from typer import BadParameter

from plytune import InputError
from plytune.cli import COMMANDS

# Left to `make thorough`, to keep `make test` short.
LONGEST = (
    *("evaluators", "experiments", "features", "games", "grading"),
    *("patterns", "search", "sweeps", "tournaments", "tuning-a-program"),
)


def every(pages, thorough=()):
    cases = [
        pytest.param(page, id=page.stem, marks=[pytest.mark.thorough] * (page.stem in thorough))
        for page in pages
    ]
    return pytest.mark.parametrize("page", cases)


def has_examples(page):
    return any(example.is_run for example in examples_in(page))


@pytest.mark.slow
@every([page for page in PAGES if has_examples(page) and page not in FROM_THE_WHEEL], LONGEST)
def test_the_examples_run(page, workspace):
    follow(page)


@every(PAGES)
def test_examples_that_do_not_run_are_marked_and_well_formed(page):
    for example in examples_in(page):
        if example.language == "python":
            compile(example.text, example.place, "exec")
        elif example.language != "sh":
            is_command = re.search(r"^(plytune|python3?|pip|make) ", example.text, re.MULTILINE)
            assert not is_command, f"{example.place} belongs in an sh block"
        elif example.words[0] == "plytune":
            check_command_line(example.text)


@every([*PAGES, ROOT / "CHANGELOG.md", ROOT / "docs" / "sample" / "report.md"])
def test_relative_links_lead_somewhere(page):
    for link in map(urlsplit, links_in(page)):
        if not link.scheme:
            target = page.parent / unquote(link.path) if link.path else page
            assert target.exists(), link.path
            assert not link.fragment or link.fragment in anchors_in(target), link.geturl()


@every(PAGES)
def test_the_source_files_that_a_page_names_exist(page):
    for path in re.findall(r"`(\w+/[a-z_/]*(?:\.py)?)`", page.read_text("utf-8")):
        if (ROOT / path.split("/")[0]).is_dir():
            assert (ROOT / path).exists(), path


def test_the_readme_lists_every_page_and_the_reference_every_command():
    linked = {ROOT / urlsplit(link).path for link in links_in(ROOT / "README.md")}
    assert set(PAGES[1:]) <= linked
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert set(COMMANDS) <= set(re.findall(r"`(\w+)", reference))


@pytest.mark.parametrize(
    ("block", "error"),
    [
        ("sh\nplytune moves othelo", InputError),
        ("console\n$ plytune moves othello\nd3 c4 f5 e6\n$ plytune moves othelo", InputError),
        ("sh\nls # not run in CI: a shell\nls", ValueError),
        ("python\nimport plytune\nplytune.moves('othello', depth=1)", TypeError),
    ],
)
def test_a_wrong_example_is_caught(tmp_path, monkeypatch, block, error):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.md").write_text(f"```{block}\n```\n")
    with pytest.raises(error):
        follow(tmp_path / "page.md")


def test_a_wrong_excused_example_is_caught():
    with pytest.raises(BadParameter):
        check_command_line("plytune ui --port any  # not run in CI: a server")
