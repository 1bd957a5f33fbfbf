"""The cache of compiled kernels, tried on one that compiles in a moment."""

import numpy as np
import pytest

from games.othello.rules import Position
from plytune_base import cache
from search.compile.linker import Linker


def triple(number):
    return 3 * number


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Runs the kernel as a new process would, and says whether that took a compile."""
    notices = []
    monkeypatch.setenv("PLYTUNE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "compile_notice", lambda: notices.append("compiling"))

    def run():
        notices.clear()
        assert Linker({}, Position).call(triple, 14) == 42
        return bool(notices)

    return run


def test_an_edit_deep_inside_a_tuple_of_arrays_is_compiled(compiles):
    def middle_of(tables):
        def middle(index):
            return tables[0][index]

        return Linker({}, Position).call(middle, 1000)

    table = np.zeros(2000, np.int64)
    assert middle_of((table.copy(),)) == 0
    table[1000] = 7
    assert middle_of((table,)) == 7


def wipe_machine_code(content):
    """Damage that still unpickles, so that only a checksum can tell."""
    at = content.index(b"triple", len(content) // 4)
    return content[:at] + bytes(6) + content[at + 6 :]


@pytest.mark.parametrize("damage", [wipe_machine_code, lambda old: old[:500], lambda old: b""])
def test_a_damaged_kernel_is_compiled_again_and_kept(compiles, damage):
    assert [compiles(), compiles()] == [True, False]
    [file] = cache.cache_folder().iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_with_nowhere_to_keep_it_a_kernel_runs_and_says_so_once(compiles, caplog):
    cache.cache_folder().write_text("a file is in the way")
    assert [compiles(), compiles()] == [True, True]
    assert caplog.text.count("Set PLYTUNE_CACHE") == 1
