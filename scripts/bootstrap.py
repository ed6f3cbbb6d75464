"""Make or update the environment in .runtime/, with the extras named as arguments.

./run calls this when the environment is not ready. The file `ready` exists only while nothing
is half installed, so the run after an interruption knows to start afresh.
"""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / ".runtime"
VENV = RUNTIME / "venv"
PYTHON = VENV / "bin" / "python"
SWIPL = VENV / "bin" / "swipl"
READY = RUNTIME / "ready"
EXTRAS = RUNTIME / "extras"

OLDEST_PROLOG = 90112  # janus needs 9.1.12.

INSTALL_PROLOG = """
import asyncio, os, sys
from rattler import Gateway, VirtualPackage, install, solve

async def main(prefix, cache):
    records = await solve(
        ["conda-forge"], ["swi-prolog >=9.2.9,<10"],
        gateway=Gateway(cache), virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=cache, show_progress=sys.stderr.isatty())

try:
    asyncio.run(main(*sys.argv[1:]))
except KeyboardInterrupt:
    os._exit(130)
except Exception as error:
    print(error, file=sys.stderr, flush=True)
    os._exit(1)
os._exit(0)  # rattler's threads may outlive an ordinary exit.
"""


class SetupError(Exception):
    """A step failed; the message says what the user can do."""


def step(doing: str, advice: str, *command: str | Path) -> None:
    """Announce a step and run it. Raises SetupError, with the advice, if it fails."""
    print(f"run: {doing} ...", flush=True)
    environment = os.environ | {
        "PATH": f"{VENV / 'bin'}{os.pathsep}{os.environ['PATH']}",
        # janus is not valid C23, the default since GCC 15.
        "CFLAGS": f"{os.environ.get('CFLAGS', '-O2')} -std=gnu17",
        "PIP_USER": "0",
    }
    # Children inherit the lock, and so hold it even if this process is killed.
    done = subprocess.run(command, env=environment, close_fds=False, check=False)
    if done.returncode < 0:
        raise KeyboardInterrupt
    if done.returncode:
        raise SetupError(f"{doing} failed. {advice}")


def pip(doing: str, *arguments: str) -> None:
    """Install into the environment, by the user's own pip settings."""
    options = ("--quiet", "--disable-pip-version-check", "--no-input")
    advice = "pip gives the cause above."
    step(doing, advice, PYTHON, "-I", "-m", "pip", "install", *options, *arguments)


def check_tools() -> None:
    """Name what is missing now, rather than in a compiler's words later."""
    if not find_spec("ensurepip"):
        raise SetupError("this Python has no venv module. On Debian, install python3-venv.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        raise SetupError("this Python has no C headers. On Debian, install python3-dev.")
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC")).split()[0]
    if not shutil.which(compiler):
        raise SetupError(f"there is no C compiler named {compiler}. Install it, or set CC.")


def suitable_prolog() -> Path | None:
    """Return the swipl on PATH, if janus can be built against it."""
    swipl = shutil.which("swipl")
    if swipl is None:
        return None
    command = (swipl, "--dump-runtime-variables")
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    facts = dict(re.findall(r'^(\w+)="(.*)";$', report, re.MULTILINE))
    suitable = (
        int(facts.get("PLVERSION", 0)) >= OLDEST_PROLOG
        and facts.get("PLSHARED") == "yes"
        and Path(facts["PLBASE"], "include", "SWI-Prolog.h").exists()
    )
    return Path(swipl).resolve() if suitable else None


def conda_prolog(rattler: str) -> Path:
    """Install conda-forge's SWI-Prolog, and return its swipl."""
    prefix = VENV / "swi-prolog"
    pip("installing py-rattler", rattler)
    advice = "Check the network, or put SWI-Prolog 9.1.12 or later on PATH (docs/install.md)."
    with tempfile.TemporaryDirectory(dir=VENV) as cache:
        command = (PYTHON, "-I", "-c", INSTALL_PROLOG, prefix, cache)
        step("getting SWI-Prolog from conda-forge", advice, *command)
    return prefix / "bin" / "swipl"


def create(requirements: list[str]) -> None:
    """Make a new environment that holds SWI-Prolog and janus."""
    janus, rattler = (
        next(line for line in requirements if line.startswith(name))
        for name in ("janus-swi", "py-rattler")
    )
    check_tools()
    python = Path(sys.executable).resolve()  # It may be a link in the environment that is to go.
    for stale in (READY, RUNTIME / "installed.toml"):
        stale.unlink(missing_ok=True)
    for stale in (VENV, EXTRAS):
        shutil.rmtree(stale, ignore_errors=True)
    step(f"making {VENV}", "Python gives the cause above.", python, "-I", "-m", "venv", VENV)
    SWIPL.symlink_to(suitable_prolog() or conda_prolog(rattler))
    # A wheel in pip's cache would be tied to whichever SWI-Prolog it was built against.
    pip("building janus", "--no-cache-dir", janus)


def update(wanted: set[str]) -> None:
    """Bring the environment up to pyproject.toml, with the wanted extras and those it had."""
    text = (ROOT / "pyproject.toml").read_bytes()
    project = tomllib.loads(text.decode())["project"]
    optional = project["optional-dependencies"]
    known = set(optional)
    if unknown := wanted - known:
        raise SetupError(f"there is no extra {min(unknown)}. Choose: {', '.join(sorted(known))}.")
    sound = READY.exists() and READY.read_text() == str(ROOT) and PYTHON.exists() and SWIPL.exists()
    had = {path.name for path in EXTRAS.glob("*")} & known
    installed = RUNTIME / "installed.toml"
    if not sound:
        create(project["dependencies"])
    elif wanted <= had and installed.exists() and installed.read_bytes() == text:
        return  # Another run did the work while this one waited.
    # An extra may include others, which later runs should then find installed.
    included = re.findall(r"pylex\[(.*?)]", str([optional[extra] for extra in wanted]))
    extras = sorted(wanted.union(had, *(names.split(",") for names in included)))
    suffix = f"[{','.join(extras)}]" if extras else ""
    READY.unlink(missing_ok=True)
    try:
        pip(f"installing pylex{suffix}", "--editable", f"{ROOT}{suffix}")
    except SetupError:
        # pip gave up in good order, most likely offline, so what worked before still works.
        READY.write_text(str(ROOT))
        raise
    EXTRAS.mkdir(exist_ok=True)
    for extra in extras:
        (EXTRAS / extra).touch()
    installed.write_bytes(text)
    READY.write_text(str(ROOT))


def main() -> None:
    """Update the environment, one process at a time."""
    RUNTIME.mkdir(exist_ok=True)
    with (RUNTIME / "lock").open("w") as lock:
        os.set_inheritable(lock.fileno(), True)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("run: waiting for another ./run to finish setting up ...", flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        update(set(sys.argv[1:]))


if __name__ == "__main__":
    try:
        main()
    except (SetupError, OSError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
