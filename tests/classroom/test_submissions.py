"""Hand-ins as they arrive: every student gets one entry, or a row that says why not."""

import shutil
import stat
import subprocess
import sys
import zipfile

import pytest
from kit_support import write_files
from player_habits import konane_file
from support import DATA

import plytune
from classroom import HostedPlayer
from plytune import InputError

pytestmark = pytest.mark.usefixtures("workspace")
CASES = DATA / "submissions"
CANVAS = {letter * 3: True for letter in "abcdefgh"}
PLAYS = {
    "canvas": CANVAS,
    "submissions.zip": CANVAS,
    "moodle": dict.fromkeys(["Aaa Één", "Bbb O'Two", "Ccc Three", "Ddd Four"], True)
    | {"Eee Five": False, "Fff Six": False},
    "classroom/konane-submissions": {"aaa": True, "bbb": True, "ccc": False},
    "gradescope": {"Aaa One": True, "Bbb Two": True},
}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    subprocess.run([sys.executable, "-X", "utf8", CASES / "make_layouts.py", folder], check=True)
    return folder


def marks(source, game="konane", check="loads,inherits", **options):
    rows = plytune.grade(game, source, check=check, **options).rows
    return dict(zip(rows["name"], rows["checks"], strict=True))


def event(game, *players, **options):
    size = {"size": 4} if game == "konane" else {}
    return plytune.tournament(game, [*players, "baseline"], depth=1, **size, **options)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("layout", PLAYS)
def test_each_student_has_one_row_with_the_marks_of_a_clean_file(layout, downloads):
    (clean,) = marks(downloads / "canvas/aaa_101_9001_konane.py").values()
    assert set(clean.values()) == {"pass"}
    found = marks(downloads / layout)
    assert {name: checks == clean for name, checks in found.items()} == PLAYS[layout]


def test_the_last_resubmission_counts_and_the_other_is_listed(downloads):
    result = plytune.grade("konane", downloads / "submissions.zip", check="names")
    assert "hhh_108_9010_minimax.py" in result.passed_over.to_string()
    assert "hhh_108_9011" not in " ".join(result.passed_over.iloc[:, 0])


@pytest.mark.slow
def test_a_tournament_has_one_entry_a_student_and_lists_the_rest(downloads):
    result = event("konane", downloads / "classroom/konane-submissions")
    assert set(result.standings["name"]) == {"aaa", "bbb", "baseline"}
    assert list(result.excluded["name"]) == ["ccc"]
    assert "minimax_old.py" in result.passed_over.to_string()
    (standings,) = (path for path in result.paths if path.name == "standings.csv")
    assert "ccc" in standings.read_text()


def link():
    member = zipfile.ZipInfo("minimax.py")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"../minimax.py": ""}, "points outside itself"),
        ({"..\\minimax.py": ""}, "points outside itself"),
        ({"a/" * 30 + "minimax.py": ""}, "is too deep"),
        ({"minimax.py": 65 << 20}, "is too large"),
        ({link(): "other.py"}, "is a link"),
    ],
)
def test_an_archive_past_a_limit_is_refused(files, says, tmp_path):
    files = {name: bytes(data) if isinstance(data, int) else data for name, data in files.items()}
    with pytest.raises(InputError, match=says):
        plytune.grade("konane", zipped(tmp_path / "class.zip", files))
    assert not list(tmp_path.rglob("minimax.py"))


def test_one_student_s_broken_archive_does_not_stop_the_class(tmp_path):
    files = {"aaa_1_1_hw.zip": "half a download", "bbb_2_2_minimax.py": konane_file()}
    write_files(tmp_path / "class", files)
    result = plytune.grade("konane", "class", check="loads")
    assert list(result.rows["checks"]) == [{"loads": "fail"}, {"loads": "pass"}]
    assert "cannot be unpacked" in result.excluded["reason"].item()


@pytest.mark.parametrize("name", ["eee_105_9007_minimax.ipynb", "fff_106_9008_project.zip"])
def test_a_notebook_or_an_archive_is_a_player(name, downloads):
    result = plytune.match("konane", downloads / "canvas" / name, "baseline", depth=1, games=2)
    assert result.games == 2 and "forfeit" not in " ".join(result.notes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "case", "remark"),
    [
        ("konane", "konane_float_move.py", None),
        ("othello", "othello_two_arg_constructor.py", None),
        ("othello", "othello_sign_false_alarm.py", None),
        ("othello", "othello_python2_only_in_human.py", "Python 2"),
        ("othello", "grading/othello_players.py:ComputerPlayer", None),
        ("othello", "grading/othello_players.py:OnePlyTooDeep", "deeper"),
        ("checkers", "checkers_alpha_beta_args/minimax/algorithm.py", None),
    ],
)
def test_an_unusual_program_plays(game, case, remark):
    result = event(game, f"{CASES}/{case}")
    assert result.excluded.empty and not result.standings["forfeits"].any()
    notes = " ".join(result.notes)
    remarks = [word for word in ("Python 2", "deeper", "reversed") if word in notes]
    assert remarks == ([remark] if remark else [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "case", "says"),
    [
        ("konane", "konane_extra_constructor_arg.py", "evaluations"),
        ("konane", "konane_only_stock_players.py", "SimplePlayer"),
        ("konane", "konane_x_and_o.py", "[0, 0, 0, 0], which is not a legal move"),
        ("checkers", "checkers_three_args/minimax/algorithm.py", "not a legal move"),
    ],
)
def test_a_program_that_cannot_play_says_why_and_gives_no_free_points(game, case, says):
    result = event(game, CASES / case, "random")
    assert says in " ".join([*result.excluded["reason"], *result.notes])
    assert result.standings["points"].sum() == 2


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("player", "check"),
    [
        ("OnePlyTooDeep", "minimax_value"),
        ("LastTie", "tie_break"),
        ("IgnoresGivenHeuristic", "uses_heuristic"),
        ("CutsTooSoon", "minimax_value"),
        ("WrongCount", "call_count"),
    ],
)
def test_a_planted_mistake_fails_the_check_that_the_right_search_passes(player, check):
    for name, status in ((player, "fail"), ("ComputerPlayer", "pass")):
        found = marks(f"{CASES}/grading/othello_players.py:{name}", "othello", check)
        assert list(found.values()) == [{check: status}]


def test_a_hosted_player_may_be_named_after_its_path(tmp_path):
    shutil.copy(CASES / "grading/othello_players.py", tmp_path)
    board = ["." * 8] * 3 + ["...WB...", "...BW..."] + ["." * 8] * 3
    for name, row in (("ComputerPlayer", 2), ("LastTie", 5)):
        with HostedPlayer("othello", f"othello_players.py:{name}", depth=1) as player:
            player.new_game(side=0, seed=1)
            assert "B" in player.choose(board, side=0).rows[row]
