"""A write-up names files, and never the folders that they were in."""

import pytest

from reports.file_names import file_name, player_names, without_folders


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("/Users/zoe/CS 63/minimax.py", "minimax.py"),
        (r"C:\Users\Zoë O'Neil\hw 3\minimax.py:MinimaxPlayer", "minimax.py:MinimaxPlayer"),
        (r"\\server\zoe\minimax.py@3", "minimax.py@3"),
        ("../zoe/checkers/", "checkers"),
        (r"C:\zoe\c4.py:Board.score,cells=./X/O@3", "c4.py:Board.score,cells=./X/O@3"),
        ("engine:/home/zoe/bin/edax -l {level}", "engine:edax -l {level}"),
        ("gtp:python zoe/bot.py --book=/home/zoe/b.bin", "gtp:python bot.py --book=b.bin"),
        (r'engine:"C:\Zoe B\e.exe" --net="C:\Zoe B\n.bin"', 'engine:"e.exe" --net="n.bin"'),
        (r"engine:/home/zoe\ b/e '/home/zoe b/tables/' -w/home/zoe/w", "engine:e 'tables/' -ww"),
        ("engine:e --share 1/2 /depth:3", "engine:e --share 1/2 /depth:3"),
    ],
)
def test_a_program_is_known_by_its_files_names(typed, shown):
    assert file_name(typed) == shown


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("No such file: '/home/zoe/My Work (old)/t.json'", "No such file: 't.json'"),
        (r"cannot open 'C:\\Users\\Zoë O'Neil\\t.json'", "cannot open 't.json'"),
        ("copy /home/zoe/a.py to ~/work/b.py", "copy a.py to b.py"),
        ("return (mine - theirs) / 2 / (a/b/c)", "return (mine - theirs) / 2 / (a/b/c)"),
        ("BW../WB.W/..WB/WBWB b", "BW../WB.W/..WB/WBWB b"),
        ("as /zoe/c4.py:f,cells=./X/O in /zoe/a.py", "as c4.py:f,cells=./X/O in a.py"),
    ],
)
def test_a_message_loses_its_folders_and_nothing_else(message, shown):
    assert without_folders(message, {}) == shown


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            ["/zoe/a.py", "/zoe/old/b.py", "first", "run/core"],
            ["a.py", "b.py", "first", "run/core"],
        ),
        (["hw/new/a.py", "hw/b.py"], ["a.py", "b.py"]),
        (["hw/a.py:f,cells=0/1/2", "hw/b.py"], ["a.py:f,cells=0/1/2", "b.py"]),
        (["/zoe/a.py", "/zoe/hw/old/a.py"], ["a.py", "a.py (2)"]),
        (["ann/a.py", "bob/src/b.py"], ["ann/a.py", "bob/b.py"]),
        ([r"D:\zoe\class\ann\a.py", r"D:\zoe\class\bob\a.py"], ["ann/a.py", "bob/a.py"]),
    ],
)
def test_players_stay_distinct_and_a_class_keeps_its_students(typed, shown):
    assert list(player_names(typed).values()) == shown
