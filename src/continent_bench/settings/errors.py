"""How a setting is refused."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any


class ConfigError(Exception):
    """A setting that cannot work. The message names it."""


def require(condition: object, key: str, expected: str, got: object) -> None:
    if not condition:
        raise ConfigError(f"{key}: expected {expected}, got {got!r}")


def require_among(key: str, values: Collection[Any], known: Collection[Any]) -> None:
    for value in values:
        if value in known:
            continue
        options = [str(option) for option in known]
        close = get_close_matches(str(value), options, n=1)
        hint = f" (did you mean {close[0]}?)" if close else ""
        raise ConfigError(f"{key}: expected one of [{', '.join(options)}], got {value!r}{hint}")
