"""Bad input is refused, with its cause, before anything is compiled or written."""

import inspect
import math

import pytest
from support import DATA, PLANTED

import plytune
from evolve.tune.config import TuneConfig
from experiments.studies.sweep_file import plan_cells, read_sweep
from plytune_base import reading
from plytune_base.errors import InputError, unknown
from search.engine import Engine

SWEEP = DATA / "format1" / "sweep.toml"
CALLS = {
    "match": {"game": "othello", "a": "baseline", "b": "first"},
    "compare": {"game": "othello", "sets": ["mobility", "corners"]},
    "depths": {"game": "othello", "player": "baseline"},
    "sweep": {"file": SWEEP},
    "tournament": {"game": "othello", "players": ["baseline", "first"]},
    "grade": {"game": "othello", "paths": DATA / "submissions" / "othello_sign_false_alarm.py"},
    "pipeline": {"game": "othello", "out": "out"},
    "export": {"game": "konane", "player": "baseline", "out": "out.py"},
    "kit": {"game": "konane", "player": "baseline", "folder": "out"},
    "bench": {"game": "othello", "tuner": True},
    "perft": {"game": "othello", "depth": 2},
    "ui": {},
    "engine": {"game": "othello", "player": "baseline"},
    "review": {"game": "othello", "player": "baseline"},
}
MAY_BE_ZERO = {("match", "epsilon"), ("fit", "epsilon"), ("perft", "depth"), ("ui", "port")}
MAY_BE_ZERO |= {("match", "time_margin"), ("tournament", "time_margin")}
NUMERIC_OPTIONS = [
    (job, name)
    for job in plytune.__all__
    if job.islower()
    for name, parameter in inspect.signature(getattr(plytune, job)).parameters.items()
    if parameter.annotation in (int, float, int | None, float | None) and name != "seed"
]


@pytest.fixture
def no_work(tmp_path, monkeypatch):
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PLYTUNE_WORKSPACE", raising=False)
    monkeypatch.setattr(Engine, "call", lambda *_: pytest.fail("a kernel was called"))
    yield
    assert not list(folder.iterdir())


def call(job, **options):
    return getattr(plytune, job)(**CALLS.get(job, {"game": "othello"}) | options)


@pytest.mark.parametrize(("job", "option"), NUMERIC_OPTIONS)
def test_every_number_has_a_range(job, option, no_work):
    for value in [-1, math.nan, math.inf, *[0] * ((job, option) not in MAY_BE_ZERO)]:
        with pytest.raises(InputError):
            call(job, **{option: value})


@pytest.mark.parametrize(
    ("job", "options", "cause"),
    [
        ("perft", {"depth": 65}, "from 0 to 64"),
        ("analyze", {"depth": 65}, "from 1 to 64"),
        ("analyze", {"depth": 2.5}, "--depth takes a whole number"),
        ("analyze", {"time": 10**400}, "--time takes a number"),
        ("analyze", {"position": "f5f5", "plugin": PLANTED}, "Ply 2"),
        ("features", {"position": "f5f5", "plugin": PLANTED}, "Ply 2"),
        ("match", {"games": 0, "plugin": PLANTED}, "--games: .* from 1"),
        ("match", {"sprt": "nan,5"}, "two Elo bounds"),
        ("match", {"sprt": 20}, "two Elo bounds"),
        ("match", {"a": "baseline@nan"}, "'nan' is not a limit"),
        ("match", {"a": "baseline @ 0"}, "from 1 to 64"),
        ("match", {"a": "baseline@-1s"}, "seconds"),
        ("match", {"a": "basline@2"}, "Did you mean 'baseline'"),
        ("depths", {"depths": 0}, "from 1 to 64"),
        ("tune", {"sampler": "cma-es"}, "Did you mean 'cmaes'"),
        ("tune", {"features": "core,Fronteer"}, "Did you mean 'frontier'"),
    ],
)
def test_bad_options(job, options, cause, no_work):
    with pytest.raises(InputError, match=cause):
        call(job, **options)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("confirm_games = -1", "'confirm_games'.* from 1"),
        ("budget = nan", "'budget' cannot be nan"),
        ("depths = [2, 65]", "from 1 to 64"),
        ("phases = 0", "1 to 12 phases"),
        ('samplers = "tpee"', "Did you mean 'tpe'"),
        ('games = "othello"', "given twice.*line 2"),
        ('Games = "othello"', "given twice"),
        ("features = core", "line 2.*straight quotes"),
        ("format_version = 2.0", "Upgrade"),
        ("seeds = " + "[" * 100 + "]" * 100, "limit is 100 levels"),
        ("a" + ".a" * 100_000 + " = 1", "limit is 100 levels"),
        (f"seeds = {[*range(5001)]}\ndepths = [1, 2]", "10,002 cells"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_sweep_files(line, cause, tmp_path, no_work):
    (tmp_path / "bad.toml").write_text(f'games = "konane"\n{line}')
    with pytest.raises(InputError, match=cause):
        plytune.sweep(tmp_path / "bad.toml")


def test_a_file_may_be_too_large(monkeypatch, no_work):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", SWEEP.stat().st_size - 1)
    for job, option in [
        ("sweep", "file"),
        ("match", "a"),
        ("match", "openings"),
        ("fit", "records"),
    ]:
        with pytest.raises(InputError, match="larger than the limit"):
            call(job, **{option: SWEEP})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_sweep_as_people_save_it(encoding, tmp_path):
    text = SWEEP.read_text().upper().replace(" = ", "\xa0=  ").replace('["', '[" ')
    (tmp_path / "mine").write_bytes(
        text.replace("2000", "2e3").replace("\n", " \r\n\r\n").encode(encoding)
    )
    clean, sloppy = (
        [(cell.name, cell.config) for cell in plan_cells(read_sweep(path), ())]
        for path in (SWEEP, tmp_path / "mine")
    )
    assert sloppy == clean


def test_names_and_numbers_as_people_type_them():
    assert plytune.match(" Konane", "Piece_Count @ 1 ", " FIRST", games=2e0, size=5.0).games == 2
    assert TuneConfig(("mobility",), 1, 1, 1, " TPE ").sampler == "tpe"
    assert "Did you mean 'RUN-A'" in str(unknown("run", "run-a", ["RUN-A", "run-b"]))
