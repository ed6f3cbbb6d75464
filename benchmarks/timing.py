"""What the speed benchmarks share: real text of a given length, and a process's cost."""

import os
import re
import statistics
import subprocess
import sys
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pylex import corpora
from pylex._support.files import read_text

SENTENCE = "The bank arranged for an overdraft on my account."
PYLEX = (sys.executable, "-m", "pylex")

_TOKEN = re.compile(r"\w+(?:[-'’.]\w+)*|[^\w\s]")
# A child starts with its parent's peak memory, so a small process stands between them.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
began = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    """The time from start to exit, and the peak memory of the largest process."""

    seconds: float
    megabytes: float


def measure(
    command: Sequence[str | Path], runs: int = 1, env: Mapping[str, str] | None = None
) -> Cost:
    """Return the median cost of a command, with its output thrown away."""
    # An installed package has its bytecode, so compiling it is no part of the cost.
    env = {**(env or os.environ), "PYTHONDONTWRITEBYTECODE": ""}
    costs = []
    for _ in range(runs):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        done = subprocess.run(
            launch, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))[:200]} failed:\n{done.stderr}")
        costs.append(map(float, done.stdout.split()))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def corpus(path: str | None) -> str:
    """Return a file's text, or else SemCor's as running text."""
    if path:
        return read_text(path)
    documents = [*corpora.semcor("test"), *corpora.semcor("development"), *corpora.semcor("train")]
    return "\n\n".join(corpora.raw(document)[0] for document in documents)


def opening(text: str, tokens: int) -> str:
    """Return the first tokens of a text. Nothing is repeated, as that would flatter a cache."""
    last = next(islice(_TOKEN.finditer(text), tokens - 1, None), None)
    if last is None:
        sys.exit(f"The text has fewer than {tokens:,} tokens.")
    return text[: last.end()]
