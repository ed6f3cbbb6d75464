import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pylex._support import cache, pruning
from pylex.errors import PylexError
from pylex.lexicons.memo import Memo


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PYLEX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fill(path):
    (path / "words.txt").write_text("bank river")


def never(path):
    pytest.fail("the cache was built again")


def words(fill):
    return (cache.folder("words", fill) / "words.txt").read_text()


def start(body):
    """Start a process that builds the folder, and runs `body` half way through."""
    script = f"""
import os, resource, sys
from pylex._support import cache, pruning
def fill(path):
    (path / "words.txt").write_text("bank")
    {body}
    (path / "words.txt").write_text("bank river")
print("started", flush=True)
print((cache.folder("words", fill) / "words.txt").read_text())
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    child = subprocess.Popen([sys.executable, "-B", "-c", script], text=True, **pipes)
    assert child.stdout.readline() == "started\n"
    return child


def test_a_folder_is_built_once():
    assert words(fill) == words(never) == "bank river"


def test_arrays_come_back_read_only():
    cache.arrays("numbers", lambda: {"odd": np.array([1, 3]), "none": np.zeros(0)})
    arrays = cache.arrays("numbers", lambda: never(None))
    assert {name: array.tolist() for name, array in arrays.items()} == {"odd": [1, 3], "none": []}
    assert not arrays["odd"].flags.writeable


def test_a_kill_while_building_leaves_nothing_in_the_way(root):
    child = start("(path / 'junk').touch(); os.kill(os.getpid(), 9)")
    child.communicate()
    assert child.returncode == -9
    assert words(fill) == "bank river"
    assert not list(root.rglob("junk"))


def test_two_first_runs_at_once_build_once():
    first = start("print('building', flush=True); input()")
    assert first.stdout.readline() == "building\n"
    second = start("sys.exit('built twice')")
    assert first.communicate("\n") == second.communicate() == ("bank river\n", "")


def test_threads_at_once_build_once():
    builds = []
    with ThreadPoolExecutor(8) as threads:
        found = set(threads.map(words, [lambda path: builds.append(fill(path))] * 8))
    assert (found, len(builds)) == ({"bank river"}, 1)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("words.txt", None),
        ("words.txt", "bank"),
        ("words.txt", "tank liver"),
        ("manifest.json", None),
        ("manifest.json", '{"words'),
        ("manifest.json", "[]"),
        ("manifest.json", '{"words.txt": 3}'),
    ],
)
def test_a_damaged_folder_is_rebuilt(file, content):
    path = cache.folder("words", fill) / file
    path.unlink() if content is None else path.write_text(content)
    assert not cache.is_whole(path.parent)
    assert words(fill) == words(never) == "bank river"


def test_a_cache_copied_to_another_machine_is_not_rebuilt(root, tmp_path, monkeypatch):
    words(fill)
    shutil.copytree(root, tmp_path / "copy", copy_function=shutil.copyfile)
    monkeypatch.setenv("PYLEX_CACHE", str(tmp_path / "copy"))
    assert words(never) == "bank river"


def test_a_full_disk_is_reported_and_leaves_nothing(root):
    _, errors = start("resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))").communicate()
    assert "PylexError: Cannot write the cache" in errors
    assert not list(root.rglob("words.txt"))
    assert words(fill) == "bank river"


def test_an_unusable_cache_folder_is_reported(root):
    root.write_text("a file")
    with pytest.raises(PylexError, match="PYLEX_CACHE"):
        words(fill)


def test_a_new_cache_is_private(root):
    words(fill)
    assert root.stat().st_mode & 0o077 == 0


def folders(root):
    return {path.name for path in root.iterdir() if path.is_dir()}


def test_the_mappings_used_last_are_kept_with_their_tables(root):
    for number in range(30):
        for name in (f"mapping-{number:x}", f"mapping-{number:x}.table-1", "mapping-0"):
            cache.folder(name, fill)
    kept = [f"mapping-{number:x}" for number in (0, *range(23, 30))]
    assert folders(root) == {*kept, *(f"{name}.table-1" for name in kept)}
    assert len(list(root.glob("*.lock"))) == 2 * len(kept)


def test_what_another_process_holds_is_pruned_only_once_it_has_died(root):
    cache.folder("mapping-ff", fill)
    child = start("with cache.holding('mapping-ff'): print('holding', flush=True); input()")
    assert child.stdout.readline() == "holding\n"
    for number in range(12):
        cache.folder(f"mapping-{number}", fill)
    assert "mapping-ff" in folders(root)
    child.kill()
    child.communicate()
    pruning.prune(root)
    assert "mapping-ff" not in folders(root)


def test_only_superseded_folders_go_stale(root):
    stale = ["wordnet-3.0-4-3.1.0", "wordnet-3.0-4-3.1.0.gone-2", "prolog-9af4"]
    idle = ["data/wordnet", "encoder-3-5c", "encoder-3-f7", "semcor-2", "lexicon-1a", "lexicon-2b"]
    recent = ["prolog-1c", "prolog-2d", "wordnet-3.0-5-3.1.0"]
    for name in stale + idle + recent:
        cache.folder(name, fill)
    for name in stale + idle:
        os.utime(root / name.partition("/")[0], (time.time() - 20 * pruning.DAY,) * 2)
    cache.folder("semcor-2", never)
    assert folders(root) == {name.partition("/")[0] for name in idle + recent}


def test_a_table_that_builds_on_another_is_not_pruned_meanwhile():
    def outer():
        return dict(cache.arrays("lexicon-abc.inner", lambda: {"values": np.arange(3)}))

    assert cache.arrays("lexicon-abc.outer", outer)["values"].tolist() == [0, 1, 2]


def test_a_memo_stays_bounded_and_keeps_what_came_first():
    asked = []
    memo = Memo(lambda number: asked.append(number) or -number, 10)
    assert [memo[number] for number in [*range(100), 0, 99]] == [*range(0, -100, -1), 0, -99]
    assert len(memo) <= 10
    assert asked == [*range(100)]
