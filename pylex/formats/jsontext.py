"""JSON in and out, with the numbers of carried fields kept as they were written."""

import json
from collections.abc import Iterator
from json.encoder import encode_basestring as quoted
from typing import Any, Self

from pylex._support.json_values import json_values
from pylex.errors import PylexError

__all__ = ["dump", "json_line", "one_line", "parse", "quoted", "take", "values"]

MAX_DEPTH = 100
_TOO_DEEP = f"the JSON is nested past the limit of {MAX_DEPTH} levels. Flatten it."


class _Number(float):
    """A number that remembers its spelling, which may hold more digits than a float can."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        # Python and pandas write these three, but JSON has no such words.
        number.spelling = _NOT_JSON.get(spelling, spelling)
        return number


_NOT_JSON = {"NaN": "null", "Infinity": "1e999", "-Infinity": "-1e999"}
_DECODER = json.JSONDecoder(parse_float=_Number, parse_constant=_Number)
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def parse(line: str) -> Any:
    """Return the value on one line, or None if it is not JSON.

    Raises PylexError if it is nested too deeply.
    """
    try:
        value = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    if _deeper(value, MAX_DEPTH):
        raise PylexError(_TOO_DEEP)
    return value


def values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Yield the values that follow one another in a text, and the items of those that are arrays.

    Each comes after the line on which it, or its array, starts. Raises PylexError, with the line's
    number, where the text is not JSON.
    """
    for line, _, value in json_values(text, name, _DECODER):
        if _deeper(value, MAX_DEPTH):
            raise PylexError(f"{name}, line {line}: {_TOO_DEEP}")
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))


def take(record: dict[str, Any], name: str) -> Any:
    """Remove and return a field, named in any letter case. Raises KeyError if there is none."""
    alike = (key for key in record if key.strip().lower() == name.lower())
    return record.pop(name if name in record else next(alike, name))


def dump(value: object) -> str:
    """Return JSON for a value that may have come from `parse`.

    >>> dump(parse('{"big": 1e400, "x": [1.10, NaN]}'))
    '{"big": 1e400, "x": [1.10, null]}'
    """
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, dict):
        return "{" + ", ".join([f"{quoted(key)}: {dump(one)}" for key, one in value.items()]) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(dump, value))}]"
    return value.spelling if isinstance(value, _Number) else _encode(value)


def json_line(record: object) -> str:
    """Return a record of our own as one line of JSON, without its line end."""
    return one_line(_encode(record))


def one_line(text: str) -> str:
    """Escape the characters that JSON allows in a string, but at which many readers end a line."""
    if not text.isascii():
        for mark in "\x85\u2028\u2029":
            text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text


def _deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper(item, levels - 1) for item in items)
