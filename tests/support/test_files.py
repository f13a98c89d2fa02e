import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.contracts import FUZZ
from zodiac_env.support import files
from zodiac_env.support.errors import ParseError, ZodiacError

TEXT = "Boötes\nCrux\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "my édition.csv"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert files.read_text(path, "edition") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "€", "eÅd,", "1€cü–ü", "x" * 5000 + "é" + "y" * 5001])
def test_a_few_accents_are_never_misread(tmp_path, encoding, text):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert files.read_text(tmp_path / "file", "edition") == text


@FUZZ
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_unicode_is_always_read_as_it_was_written(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert files.decoded(text.encode(encoding), "it") == text


def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path):
    (tmp_path / "binary").write_bytes(b"PK\x03\x04\0\0")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(files.MAX_TEXT_BYTES + 1)
    causes = {
        "absent": "No such file",
        ".": "not a file",
        "binary": "not a text file",
        "huge": "over the limit of 10,000,000 bytes",
        "nul\0": "null",
    }
    for name, cause in causes.items():
        with pytest.raises(ParseError, match=f"cannot read edition .*{cause}"):
            files.read_text(tmp_path / name, "edition")


def test_writing_makes_folders_and_leaves_only_the_file(tmp_path):
    path = tmp_path / "new földer" / "file.txt"
    files.write_text(path, "old")
    files.write_text(path, TEXT)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == TEXT.encode()


def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for typed, place in {"~/a.txt": "home/a.txt", "~$a.txt": "~$a.txt"}.items():
        files.write_text(typed, TEXT)
        assert (tmp_path / place).exists()
        assert files.read_text(typed, "edition") == TEXT


def test_what_can_name_no_file_does_not_exist():
    assert not any(map(files.exists, ["~\0", "\0", "x" * 5000, "~\ud800"]))


def test_what_is_no_path_is_refused():
    with pytest.raises(ZodiacError, match="a path must be"):
        files.read_text(None, "edition")


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "file.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), files.atomic_writer(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_a_failed_write_names_the_file_that_was_asked_for(tmp_path):
    path = tmp_path / "file.txt"
    with pytest.raises(OSError) as error, files.atomic_writer(path):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert error.value.filename == str(path)
    assert list(tmp_path.iterdir()) == []


def open_elsewhere(monkeypatch, tries):
    """Windows refuses so many tries to replace a file."""
    refusals, replace = iter(range(tries)), os.replace

    def refusing(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr("time.sleep", lambda seconds: None)


def test_a_file_that_is_being_read_is_replaced_once_it_is_closed(tmp_path, monkeypatch):
    (tmp_path / "g.csv").write_text("old")
    open_elsewhere(monkeypatch, 3)
    files.write_text(tmp_path / "g.csv", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"g.csv": "new"}


def test_a_file_that_stays_open_costs_neither_version(tmp_path, monkeypatch):
    (tmp_path / "g.csv").write_text("old")
    open_elsewhere(monkeypatch, 1000)
    with pytest.raises(PermissionError, match="open in another program") as error:
        files.write_text(tmp_path / "g.csv", "new")
    [kept] = tmp_path.glob("g-*.csv")
    assert str(kept) in error.value.strerror
    assert (kept.read_text(), (tmp_path / "g.csv").read_text()) == ("new", "old")


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("file.txt")
    files.write_text(tmp_path / "link", TEXT)
    assert (tmp_path / "file.txt").read_bytes() == TEXT.encode()


def test_only_a_file_is_ever_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in {"pipe": "not a file", ".": "not a file", "a\0": "cannot name"}.items():
        with pytest.raises(ZodiacError, match=cause):
            files.write_text(tmp_path / name, TEXT)
    assert (tmp_path / "pipe").is_fifo()


def test_a_cell_that_would_run_as_a_formula_stays_text():
    cells = [files.spreadsheet_text(text) for text in ("=1+1", "@SUM(A1)", "-x", "Crab")]
    assert cells == ["'=1+1", "'@SUM(A1)", "'-x", "Crab"]
