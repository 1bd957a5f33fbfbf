"""Which files a command may replace: those that plytune wrote and nobody has edited."""

import shutil

import pytest
from support import DATA

import plytune
from plytune_base.output_files import LEDGER


def export(path, player="piece-count"):
    return plytune.export("checkers", player, out=path).path.read_text("utf-8")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_export_replaces_the_player_of_a_kit_that_git_has_copied(tmp_path, line_end):
    plytune.kit("checkers", tmp_path / "kit", player="baseline")
    path = shutil.copytree(tmp_path / "kit", tmp_path / "clone") / "minimax" / "algorithm.py"
    path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    assert "from: piece-count" in export(path)


def test_a_kit_s_own_player_never_replaces_an_export(tmp_path):
    plytune.kit("checkers", tmp_path, player="baseline")
    with pytest.raises(plytune.InputError, match=r"algorithm\.py exists"):
        plytune.kit("checkers", tmp_path)


def test_a_damaged_ledger_protects_every_file(tmp_path):
    export(tmp_path / "p.py", "baseline")
    (tmp_path / LEDGER).write_text('{"files": [')
    with pytest.raises(plytune.InputError, match="--force"):
        export(tmp_path / "p.py")


def test_an_export_from_before_the_ledger_is_replaced_only_by_force(tmp_path):
    path = shutil.copy(DATA / "format1" / "exported_checkers.txt", tmp_path / "p.py")
    with pytest.raises(plytune.InputError, match="--force"):
        export(path)
    plytune.export("checkers", "piece-count", out=path, force=True)
    assert "from: baseline" in export(path, "baseline")
