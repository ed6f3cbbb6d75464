"""The values of JSON or JSON Lines, with their places."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pylex.errors import PylexError

_TOKEN = re.compile(r"[^\s\ufeff]")


def json_values(text: str, name: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, int, Any]]:
    """Yield the line, the offset and the value of each JSON document that follows another.

    Raises PylexError, with the line's number, where the text is not JSON.

    >>> list(json_values('{"a": 1}\\n\\n[2]', "x.jsonl", json.JSONDecoder()))
    [(1, 0, {'a': 1}), (3, 10, [2])]
    """
    line, start, end = 1, 0, 0
    while token := _TOKEN.search(text, end):
        line += text.count("\n", start, token.start())
        start = token.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"this is not JSON: {error.msg}"
            raise PylexError(f"{name}, line {error.lineno}: {cause}.") from error
        except ValueError as error:
            raise PylexError(f"{name}, from line {line}: {error}.") from error
        except RecursionError as error:
            raise PylexError(f"{name}, line {line}: the JSON is nested too deeply.") from error
        yield line, start, value
