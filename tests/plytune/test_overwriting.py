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


@pytest.mark.parametrize("edit", ["", "# mine\n"])
@pytest.mark.parametrize("kind", ["export", "kit"])
def test_files_from_before_the_ledger_are_replaced_unless_edited(tmp_path, kind, edit):
    plytune.kit("checkers", tmp_path)
    (tmp_path / LEDGER).unlink()
    path = tmp_path / "minimax" / "algorithm.py"
    released = DATA / "format1" / "exported_checkers.txt" if kind == "export" else path
    path.write_text(edit + released.read_text("utf-8"), "utf-8")
    if edit:
        with pytest.raises(plytune.InputError, match="--force"):
            export(path)
    else:
        assert "from: piece-count" in export(path)
