"""The command after `Next:` works as printed, and asks about the same game in the same way."""

import shlex

import pytest
from manual import small_jobs
from support import invoke

from plytune.cli.call import Call
from plytune.options.studies import AblateOptions

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workspace", "small_budgets")]
SMALL = "--size 5 --depth 1"


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("moves konane --size 5", ["--size 5"]),
        ("features konane --size 5", ["--size 5"]),
        ("analyze konane --size 5 --depth 2", ["--size 5"]),
        ("match konane baseline first --size 5 --depth 2 --games 2", ["--size 5", "--depth 2"]),
        ("match othello baseline baseline@1 --nodes 90 --games 2", ["--nodes 90"]),
        (f"tune konane {SMALL} --name 'my run'", ["'my run'"]),
        (f"fit konane {SMALL}", []),
        pytest.param(
            f"ablate konane {SMALL} --features mobility,corners",
            [*shlex.split(SMALL), "corners"],
            marks=pytest.mark.thorough,
        ),
        pytest.param(
            f"select konane {SMALL} --features mobility,corners",
            ["--size 5"],
            marks=pytest.mark.thorough,
        ),
        ("export konane baseline --size 5 --out 'my player.py'", ["--size 5"]),
        ("kit konane project --size 5", ["--size 5"]),
    ],
)
def test_the_next_command_runs_and_keeps_the_question(line, kept):
    with small_jobs():
        *_, last = invoke(shlex.split(line)).splitlines()
        label, program, command, *words = shlex.split(last)
        assert (label, program) == ("Next:", "plytune")
        assert [each for each in kept if each not in last] == []
        # `ui` serves until it is stopped, and `runs` finds a run in the same way.
        invoke(["runs" if command == "ui" else command, *words])


def test_a_command_on_a_program_is_given_no_features(capsys):
    call = Call(AblateOptions("konane", program="mine.py", size=5), as_json=False)
    call.report(None, lambda: ("tune", "konane", "--program", "mine.py"))
    printed = capsys.readouterr().out
    assert "--size 5" in printed and "--features" not in printed
