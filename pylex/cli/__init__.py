"""The command line.

Each command is a module here with a docstring (a summary, then examples),
`add_arguments(parser)` and `run(args)`, which returns the exit status.
"""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from pylex import __version__
from pylex._support.memory import collect_seldom
from pylex.errors import PylexError

COMMANDS = {
    "tag": "give each content word of a text its sense",
    "concordance": "list every use of a word, grouped by sense",
    "senses": "list a word's senses and their ids",
    "missing": "list the words of a text that a dictionary lacks",
    "choose": "choose among candidate words by their senses",
    "export": "write a dictionary as Prolog facts",
    "evaluate": "score methods on a labelled corpus",
    "replicate": "rerun the experiments of the 1993 and 1997 papers",
    "train": "learn the weights of the knowledge sources",
}

_EXAMPLES = """examples:
  pylex tag "The bank arranged for an overdraft on my account."
  pylex tag -i articles/ -o senses.jsonl --jobs 4
  pylex concordance cell -i articles/
  pylex senses bank
  pylex tag --help
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status; without `argv`, as a process of its own."""
    try:
        if argv is None:
            argv = sys.argv[1:] or ["--help"]
            _set_up_process()
        args = _parser(argv[0] if argv else "").parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _discard_output()
        return 141
    except PylexError as error:
        report(error)
        return 1
    except MemoryError:
        report("Out of memory. Use fewer --jobs, or split the input.")
        return 1
    except OSError as error:
        report(f"{error.filename or 'Cannot write the output'}: {error.strerror or error}.")
        _discard_output()
        return 1
    return status


def report(problem: object) -> None:
    """Print one message on standard error."""
    over_any_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(f"{over_any_bar}pylex: {problem}", file=sys.stderr)


def _parser(command: str) -> argparse.ArgumentParser:
    """Return a parser that knows the options of one command, so that no other is imported."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="pylex",
        description="Give each word of a text its sense from a dictionary, and say why.",
        epilog=_EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"pylex {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        options = commands.add_parser(name, help=summary, formatter_class=layout)
        if name == command:
            module = import_module(f"pylex.cli.{name}")
            options.description, _, options.epilog = (module.__doc__ or "").partition("\n\n")
            options.set_defaults(run=module.run)
            module.add_arguments(options)
    return parser


def _set_up_process() -> None:
    """Make the settings that a program may make and a library may not."""
    # The arrays are small, so BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    # Unwind on `kill` or a closed terminal as on Ctrl-C: remove a partial file, end the workers.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(stop, signal.default_int_handler)
    warnings.formatwarning = lambda message, *_, **__: f"pylex: {message}\n"
    # joblib may replace a worker that has grown since its first task, and nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    sys.stdout = sys.stdout or io.StringIO()  # It is None if the caller closed it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Only a terminal follows the locale: data is always UTF-8.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _discard_output() -> None:
    """Stop Python from failing again when it flushes standard output on the way out."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
