"""Windows, simulated by changing what `platforms` takes the system to be."""

import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from plytune_base import platforms


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(platforms, "sys", SimpleNamespace(platform="win32"))


def test_a_child_gets_a_group_and_a_console_of_its_own(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    assert platforms.detached_options() == {"creationflags": 0x8000200}


def test_ending_a_child_ends_what_it_started():
    sleep = [sys.executable, "-c", "import time; print(flush=True); time.sleep(60)"]
    code = f"import subprocess; subprocess.run({sleep!r})"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert psutil.Process(child.pid).children()
        platforms.ask_to_end(child)
        child.communicate(timeout=20)  # the pipe stays open while either lives


def test_words_lose_their_quotes_and_keep_their_backslashes():
    line = r""""C:\My engines\e.exe" --book="a b" 'c d' O'Neil"""
    assert platforms.split_command(line) == [r"C:\My engines\e.exe", "--book=a b", "c d", "O'Neil"]
    with pytest.raises(ValueError, match="closing"):
        platforms.split_command('"open')


def test_printed_commands_are_quoted_for_windows():
    words = [r"C:\a\b.py", "my file", "a,b", "$x", "my dir\\", 3]
    assert platforms.join_command(words) == r"""C:\a\b.py "my file" "a,b" '$x' "my dir\\" 3"""
