"""pylex as a process: its start, its surroundings and the ways in which it is stopped."""

import json
import os
import resource
import select
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from pylex.cli import COMMANDS

PYLEX = [sys.executable, "-m", "pylex"]
LONG = f"The bank is by the café.{' ' * 100}" * 1500


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("terms.csv").write_text(
        "word,definition\nbank,a slope\nbank,a firm\ncafé,a bar\n", "utf-8"
    )
    Path("long.txt").write_text(LONG, "utf-8")
    return [*PYLEX, "tag", "-m", "chip", "--lexicon", "terms.csv", "-f", "jsonl"]


def run(command, **options):
    return subprocess.run(command, capture_output=True, check=False, timeout=60, **options)


def start(command, **options):
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True, **options)


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_has_examples_and_imports_nothing_heavy(name):
    done = run([sys.executable, "-X", "importtime", *PYLEX[1:], *name.split(), "--help"], text=True)
    assert done.returncode == 0
    assert f"  pylex {name}" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"numpy", "nltk", "janus_swi", "joblib"}


def test_two_jobs_share_one_file_and_write_the_same(command):
    one, two = (run([*command, "-i", "long.txt", "--jobs", jobs]) for jobs in "12")
    assert (two.returncode, two.stderr, two.stdout.count(b"\n")) == (0, b"", 1500)
    assert one.stdout == two.stdout


def test_data_is_utf8_in_any_locale(command):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run([*command, "A café."], env=env)
    assert json.loads(done.stdout.decode())["words"][0]["text"] == "café"


@pytest.mark.parametrize("jobs", "12")
def test_a_closed_pipe_ends_the_run_quietly(command, jobs):
    with start([*command, "-i", "long.txt", "--jobs", jobs]) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize("jobs", "12")
def test_ctrl_c_ends_the_run_quietly(command, jobs):
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    inputs = ["-i", "long.txt"] * 20
    with start([*command, *inputs, "--jobs", jobs], preexec_fn=heed) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_killed_run_leaves_the_old_output_and_nothing_else(command, stop):
    Path("out").write_text("earlier")
    before = set(Path().iterdir())
    heed = partial(signal.signal, stop, signal.SIG_DFL)  # The tests may run under `nohup`.
    with start([*command, "-o", "out"], stdin=subprocess.PIPE, preexec_fn=heed) as process:
        while set(Path().iterdir()) == before:
            process.stdin.write(LONG.encode())
        process.send_signal(stop)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
    assert (Path("out").read_text(), set(Path().iterdir())) == ("earlier", before)


def test_workers_end_with_a_killed_parent(command):
    with start([*command, *["-i", "long.txt"] * 20, "--jobs", "2"]) as process:
        process.stdout.readline()
        process.kill()
        try:
            process.communicate(timeout=30)  # The pipes stay open while any worker lives.
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == -signal.SIGKILL


def test_a_disk_that_fills_leaves_the_old_output(command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    Path("out").write_text("earlier")
    done = run([*command, "-i", "long.txt", "-o", "out"], preexec_fn=limit, text=True)
    assert (done.returncode, done.stderr) == (1, "pylex: Cannot write out: File too large.\n")
    assert Path("out").read_text() == "earlier"


def test_the_shell_cannot_make_an_input_the_output(command):
    with Path("long.txt").open("rb") as source, Path("long.txt").open("ab") as sink:
        read = run([*command, "-o", "long.txt"], stdin=source)
        appended = subprocess.call([*command, "-i", "long.txt"], stdout=sink)
    assert (read.returncode, appended) == (1, 1)
    assert Path("long.txt").read_text("utf-8") == LONG


@pytest.mark.parametrize(
    ("options", "opening", "line"),
    [
        ([], "", "A café by the bank\n"),
        (["--jobs", "2", "--input-format", "lines"], "", "A café by the bank\n"),
        (["--same", "bank"], "", '{"text": "A café by the bank"}\nnot JSON\n'),
        (["--column", "text"], "id,text\n", "1,A café by the bank\r\n"),
        (["--input-format", "tokens"], "", "A café by the bank\n"),
        ([], "", "1\tcafé\t_\t_\t_\t_\t_\t_\t_\t_\n2\tbank\t_\t_\t_\t_\t_\t_\t_\t_\n\n"),
    ],
)
def test_a_line_on_an_open_pipe_is_answered_at_once(command, options, opening, line):
    with start([*command, *options], stdin=subprocess.PIPE, bufsize=0) as process:
        for text in (opening + line, line, line):
            process.stdin.write(text.encode())
            assert select.select([process.stdout], [], [], 60)[0]
            words = json.loads(process.stdout.readline())["words"]
            assert [word["text"] for word in words] == ["café", "bank"]
        assert process.communicate(timeout=60)[0] == b""
