"""Kernels that have no machine code of their own, but only a share in their callers'."""

from games import load_game
from search.compile.linker import Linker, out_of_line


@out_of_line
def doubled_aloud(number):
    print("doubling", number)
    return 2 * number


def entry(number):
    return doubled_aloud(number) + 1


def test_a_helper_can_print_when_freshly_compiled_and_from_the_cache(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PLYTUNE_CACHE", str(tmp_path))
    for is_cached in (False, True):
        linker = Linker({}, type(load_game("konane").start()), allocates=True)
        assert linker.is_cached(entry, 3) == is_cached
        assert linker.call(entry, 3) == 7
        assert capsys.readouterr().out == "doubling 3\n"
