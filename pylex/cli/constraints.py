"""The options that state constraints."""

from __future__ import annotations

import argparse
import re
from typing import TYPE_CHECKING

import pylex
from pylex.errors import ConstraintError

if TYPE_CHECKING:
    from pylex.solving.constraints import Constraint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --pin, --forbid, --same, --domain, --strict-domain and --one-subject."""
    group = parser.add_argument_group(
        "constraints", "WORD@2 is the word's second occurrence in each document."
    )
    for option, metavar, purpose in (
        ("--pin", "WORD[@N]=SENSE", "give a word a sense, by the id that 'pylex senses' lists"),
        ("--forbid", "WORD[@N]=SENSE", "keep a word from a sense"),
        ("--same", "WORD[@N,N]", "make the occurrences of a word share a sense"),
        ("--domain", "NAME", "keep only this domain's senses and neutral ones"),
    ):
        help = f"{purpose}; may be repeated"
        group.add_argument(option, action="append", default=[], metavar=metavar, help=help)
    group.add_argument(
        "--strict-domain",
        action="store_true",
        help="with --domain, drop the neutral senses of a word that has one in the domain",
    )
    group.add_argument(
        "--one-subject", action="store_true", help="keep each sentence to one subject domain"
    )


def from_arguments(args: argparse.Namespace) -> list[Constraint]:
    """Return the constraints that the options state. Raises ConstraintError for a malformed one."""
    constraints: list[Constraint] = []
    for kind, values in ((pylex.Pin, args.pin), (pylex.Forbid, args.forbid)):
        for value in values:
            name, _, sense = map(str.strip, value.partition("="))
            if not (name and sense):
                raise ConstraintError(
                    f"--{kind.__name__.lower()} takes WORD=SENSE, such as bank=bank%1:14:00::, not "
                    f"{value!r}. 'pylex senses WORD' lists the ids."
                )
            word, numbers = _occurrences(name)
            constraints += [kind(word, sense, at) for at in numbers] or [kind(word, sense)]
    constraints += [pylex.Same(*_occurrences(value)) for value in args.same]
    if args.domain:
        constraints.append(pylex.Domain(*args.domain, strict=args.strict_domain))
    elif args.strict_domain:
        raise ConstraintError("--strict-domain needs a --domain.")
    if args.one_subject:
        constraints.append(pylex.OneSubject())
    return constraints


def _occurrences(name: str) -> tuple[str, list[int]]:
    if match := re.fullmatch(r"(.+)@(\d{1,9}(?:, *\d{1,9})*)", name):
        return match[1], [int(number) for number in match[2].split(",")]
    return name, []
