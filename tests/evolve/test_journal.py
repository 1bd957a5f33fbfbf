import optuna
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage

from evolve.tune.journal import CHECKPOINT, CMA_STATE, Journal, Unsaved


def study_after(generations, storage):
    study = optuna.create_study(storage=storage, study_name="s", load_if_exists=True)
    for generation in range(study.user_attrs.get(CHECKPOINT, 0), generations):
        study.sampler = optuna.samplers.CmaEsSampler(seed=generation, popsize=4)
        trials = [study.ask() for _ in range(4)]
        values = [sum(trial.suggest_float(name, -1, 1) ** 2 for name in "xy") for trial in trials]
        for trial, value in zip(trials, values, strict=True):
            study.tell(trial, value)
        study.set_user_attr(CHECKPOINT, generation + 1)
    return study


def points(study):
    return [trial.params for trial in study.trials]


@pytest.mark.parametrize("is_saved", [True, False])
def test_optuna_still_calls_the_cma_state_by_the_name_that_we_thin_out(tmp_path, is_saved):
    plain = study_after(5, optuna.storages.InMemoryStorage())
    thinned = study_after(5, Journal(tmp_path / "study.log") if is_saved else Unsaved())
    with_state = [
        [t.number for t in study.trials if any(key.startswith(CMA_STATE) for key in t.system_attrs)]
        for study in (plain, thinned)
    ]
    assert with_state == [list(range(8, 20)), [8, 12, 16]]
    assert points(thinned) == points(plain)


def test_a_note_from_a_dashboard_outlives_a_torn_generation(tmp_path):
    path = tmp_path / "study.log"
    study_after(2, Journal(path))
    theirs = optuna.load_study(
        study_name="s", storage=JournalStorage(JournalFileBackend(str(path)))
    )
    theirs.set_user_attr("note", "promising")
    whole = path.read_bytes()
    expected = points(study_after(3, Journal(path)))
    path.write_bytes(path.read_bytes()[:-200])

    reopened = study_after(2, Journal(path))
    assert (reopened.user_attrs, len(reopened.trials)) == ({CHECKPOINT: 2, "note": "promising"}, 8)
    assert path.read_bytes().startswith(whole)
    assert points(study_after(3, Journal(path))) == expected
