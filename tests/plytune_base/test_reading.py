"""Files in the encodings that people save, down to the letter."""

import pytest

from features.plugin_code import read_plugin
from features.plugins import library_with
from plytune_base.reading import decode

FILES = [
    '{"game": "othello", "weights": {"mobility": 10}, "provenance": {"by": "%s"}}',
    'name = "%s"\ngames = "othello"\n',
    '[Black "%s"]\n1. 11-15 22-18 ½-½\n',
    "# %s\nf5d6\n",
]
WESTERN = ["é", "Zoë", "Muñoz", "Hélène", "Åsa", "Søren", "Straße", "“a\xa0b”", "£5"]
OTHERS = ["Łukasz", "Иван", "王", "ZoÃ«", "plain", "+AGE-", "~{ab~}", "\x1a"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_letter_is_kept(encoding):
    names = WESTERN if encoding == "cp1252" else WESTERN + OTHERS
    texts = [file % name for file in FILES for name in names]
    assert [decode(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "f5", "f5\x1a", "é\n", "# José", "f5\xa0d6"])
def test_tiny_files(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["# coding: cp1252\n# Zoë", "%PDF-é", "\x1b[0mé"])
def test_utf8_is_not_taken_for_what_it_resembles(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    assert decode(("f5d6\n" * 200_000 + "# Zoë\n").encode(encoding)).endswith("# Zoë\n")


@pytest.mark.parametrize("data", ["# Łukasz".encode("cp1250"), "# Zoë {".encode() + b"caf\xe9}\n"])
def test_a_name_is_never_garbled_silently(data, caplog):
    decode("# Łukasz".encode())
    assert not caplog.text
    decode(data, "club.pdn")
    assert "club.pdn is not UTF-8, so it was read as Windows-1252" in caplog.text


def test_any_line_end_will_do():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plugin_as_people_save_it(encoding, tmp_path):
    lines = ["from features.plugins import feature", '@feature("othello")', 'def mine(p): "Zoë"']
    (tmp_path / "mine.py").write_text("\n".join(lines), encoding)
    library = library_with("othello", (read_plugin(tmp_path / "mine.py"),))
    assert library.features["mine"].measure.__doc__ == "Zoë"
