import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pylex._support import files
from pylex.errors import PylexError

TEXT = "The café by the bank isn’t open — it costs €5.\r\nA second line.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "text.txt"
    path.write_bytes(TEXT.encode(encoding))
    assert files.read_text(path) == TEXT


@pytest.mark.parametrize(
    "text",
    ["", "é", "His £3", "# coding: cp1252 é", "😀{}#±±±", "日本語 русский", "a \ufffd\ufffd b"],
)
def test_any_valid_utf8_is_text(text):
    assert files.decode(text.encode(), "input") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("“Yes”", "cp1252"),
        ("café bank", "cp1252"),
        ("jäääär", "cp1252"),
        ("Привет мир, это банк реки", "cp1251"),
        ("これは日本語のテキストです。", "cp932"),
    ],
)
def test_short_text_in_a_code_page_is_read(text, encoding):
    assert files.decode(text.encode(encoding), "input") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_blocks_may_end_anywhere(encoding):
    text = "Plain words come first. " * 20 + TEXT * 5
    data = text.encode(encoding)
    generator = random.Random(0)
    for size in generator.sample(range(100, len(data)), 60):
        blocks = [data[start : start + size] for start in range(0, len(data), size)]
        assert "".join(files.decode_blocks(blocks, "input")) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (bytes(100), "binary"),
        ("The bank.".encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (TEXT.encode() + "é".encode()[:1], "damaged, at line 3"),
    ],
)
def test_what_is_not_text_is_refused_by_name(data, cause):
    with pytest.raises(PylexError, match=f"notes.txt .*({cause})"):
        files.decode(data, "notes.txt")


def test_a_late_stray_byte_is_refused_with_its_line():
    blocks = [TEXT.encode(), TEXT.encode(), b"caf\xe9 au lait"]
    with pytest.raises(PylexError, match="damaged, at line 5"):
        list(files.decode_blocks(blocks, "input"))


def test_an_unreadable_input_is_named(tmp_path):
    with pytest.raises(PylexError, match=r"Cannot read .*absent: No such file"):
        files.read_text(tmp_path / "absent")
    with pytest.raises(PylexError, match="Is a directory"):
        files.read_text(tmp_path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "large.txt"
    with path.open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(PylexError, match="limit of 1 GB"):
        files.read_text(path)


@pytest.fixture
def output(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    return path


def write(path, text, then=lambda: None):
    with files.replacing(path) as partial:
        partial.write_text(text)
        then()


def test_output_appears_only_when_finished(output):
    seen = []
    write(output, "new", lambda: seen.append(output.read_text()))
    assert (seen, output.read_text()) == (["old"], "new")
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, BrokenPipeError, PylexError])
def test_a_failure_passes_through_and_keeps_the_old_output(output, failure):
    def fail():
        raise failure

    with pytest.raises(failure):
        write(output, "new", fail)
    assert output.read_text() == "old"
    assert list(output.parent.iterdir()) == [output]


def in_child(output, before="", after=""):
    script = (
        f"import os, resource, sys; from pylex._support.files import replacing; {before}\n"
        f"with replacing(sys.argv[1]) as path: path.write_text('new' * 1000); {after}"
    )
    command = [sys.executable, "-B", "-c", script, output]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_kill_keeps_the_old_output(output):
    assert in_child(output, after="os.kill(os.getpid(), 9)").returncode == -9
    assert output.read_text() == "old"


def test_a_full_disk_keeps_the_old_output(output):
    child = in_child(output, before="resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert f"PylexError: Cannot write {output}" in child.stderr
    assert output.read_text() == "old"
    assert list(output.parent.iterdir()) == [output]


def test_standard_output_is_written_as_it_is():
    assert in_child("/dev/stdout").stdout == "new" * 1000


def test_writers_at_once_do_not_mix(output):
    texts = [letter * 100_000 for letter in "abcdefgh"]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda text: write(output, text), texts))
    assert output.read_text() in texts


def test_a_link_and_private_permissions_are_kept(output):
    output.chmod(0o600)
    link = output.with_name("link.txt")
    link.symlink_to(output)
    write(link, "new")
    assert link.is_symlink()
    assert (output.read_text(), output.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anything")
def test_a_read_only_file_is_not_replaced(output):
    output.chmod(0o444)
    with pytest.raises(PylexError, match="read-only"):
        write(output, "new")


@pytest.mark.parametrize(("name", "cause"), [(".", "folder"), ("absent/out.txt", "No such file")])
def test_an_impossible_output_is_refused_before_the_work(tmp_path, name, cause):
    with pytest.raises(PylexError, match=cause), files.replacing(Path(tmp_path, name)):
        pytest.fail("the work began")
