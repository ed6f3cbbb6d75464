"""The one way into SWI-Prolog, which starts on first use."""

import hashlib
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from pylex._support.files import PROLOG
from pylex.errors import PylexError

_OLDEST = 90112
_REMEDY = (
    "pylex needs SWI-Prolog 9.1.12 or later, and janus-swi built against it. Install one "
    "(`conda install -c conda-forge swi-prolog`, or see swi-prolog.org), put its swipl on PATH, "
    "and run `CFLAGS=-std=gnu17 pip install --force-reinstall --no-cache-dir janus-swi`."
)
_LONGEST_MESSAGE = 500

_lock = threading.Lock()
_loaded: set[str] = set()


def call(module: str, goal: str, **inputs: Any) -> dict[str, Any]:
    """Run a constant goal once, with the exports of prolog/MODULE.pl, and return its bindings.

    The goal should answer with lists, since janus leaks the items of tuples.
    Raises PylexError if Prolog is missing, or the goal fails or throws.
    """
    load(module)
    # The heartbeat lets Python see Ctrl-C. Its flag is per engine, and a thread may get a new one.
    return _query(f"set_prolog_flag(heartbeat, 1000000), python_{module}:({goal})", inputs)


def load(module: str) -> None:
    """Load prolog/MODULE.pl, once. Raises PylexError if Prolog is missing."""
    if module in _loaded:
        return
    with _lock:
        if not _loaded:
            _start()
        if module == "batch":
            _query("pylex_quick:quick_load(Folder)", {"Folder": str(_compiled())})
        # Each module is imported into a scope of its own, where no other's names can clash.
        file = str(PROLOG / f"{module}.pl")
        _query("Scope:use_module(File)", {"Scope": f"python_{module}", "File": file})
        _loaded.add(module)


def _start() -> None:
    try:
        import janus_swi
    except ImportError as error:
        raise PylexError(f"Cannot start SWI-Prolog ({error}). {_REMEDY}") from error
    if _query("current_prolog_flag(version, Version)", {})["Version"] < _OLDEST:
        raise PylexError(f"This SWI-Prolog is too old. {_REMEDY}")
    janus_swi.heartbeat()
    _query("use_module(File, [])", {"File": str(PROLOG / "quick.pl")})


def _compiled() -> Path:
    """Return the cache folder that holds the solver and CLP(FD) in quick-loading form."""
    from pylex._support import cache

    key = hashlib.sha256(_query("pylex_quick:prolog_build(Build)", {})["Build"].encode())
    for file in sorted(PROLOG.glob("*.pl")):
        key.update(bytes(file) + file.read_bytes())

    def fill(folder: Path) -> None:
        # Prolog compiles a file only while it first loads it, which takes a fresh process.
        script = (
            "import sys, janus_swi as janus\n"
            "inputs = {'File': sys.argv[1], 'Folder': sys.argv[2]}\n"
            "janus.query_once('use_module(File), quick_save(Folder)', inputs)"
        )
        command = [sys.executable, "-P", "-c", script, str(PROLOG / "quick.pl"), str(folder)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()[-_LONGEST_MESSAGE:]
            raise PylexError(f"Cannot compile the solver: {cause}")

    return cache.folder(f"prolog-{key.hexdigest()[:16]}", fill)


def _query(goal: str, inputs: dict[str, Any]) -> dict[str, Any]:
    import janus_swi as janus

    try:
        try:
            answer: dict[str, Any] = janus.query_once(goal, inputs)
        except SystemError:
            # janus met a lone surrogate, and fails its next call too.
            with suppress(janus.PrologError):
                janus.query_once("true", {})
            answer = janus.query_once(goal, {name: _encodable(inputs[name]) for name in inputs})
    except janus.PrologError as error:
        raise _translated(error) from error
    if not answer.pop("truth"):
        raise PylexError(f"Prolog found no answer to {goal}.")
    return answer


def _encodable(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, list):
        return [_encodable(item) for item in value]
    if isinstance(value, tuple):
        return tuple(_encodable(item) for item in value)
    return value


def _translated(error: Any) -> BaseException:
    """Return what a signal handler raised, such as KeyboardInterrupt, or else a PylexError."""
    import janus_swi as janus

    found = janus.query_once("Term = error(python_error(Name, Raised), _)", {"Term": error.term})
    if found["truth"] and isinstance(found["Raised"], BaseException):
        return found["Raised"]
    if found["truth"] and found["Name"] == "KeyboardInterrupt":
        return KeyboardInterrupt()
    return PylexError(str(error)[:_LONGEST_MESSAGE])
