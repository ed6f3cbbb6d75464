"""The libraries of the extra `ontologies`."""

from importlib import import_module
from typing import Any

from pylex.errors import LexiconError


def library(module: str, name: str) -> Any:
    """Return the module that reading the file `name` needs. Raises LexiconError without it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise LexiconError(
            f"Reading {name} needs the extra 'ontologies': pip install 'pylex[ontologies]', "
            "or in a checkout ./run --with ontologies."
        ) from error
