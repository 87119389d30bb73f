"""Lists and dicts that cannot be changed. They still equal plain ones, and go into JSON."""

from dataclasses import fields, is_dataclass
from typing import Any, NoReturn


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("an answer cannot be changed; make a copy with list() or dict()")


class FrozenList(list[Any]):
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


class FrozenDict(dict[Any, Any]):
    clear = pop = popitem = setdefault = update = __setitem__ = __delitem__ = __ior__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class Frozen:
    """For a frozen dataclass, so that its lists and dicts are frozen too."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, list | dict):
                object.__setattr__(self, name, FrozenList(value) if isinstance(value, list) else FrozenDict(value))


def as_plain(value: Any) -> Any:
    """A copy made of plain lists and dicts."""
    if is_dataclass(value):
        return {own.name: as_plain(getattr(value, own.name)) for own in fields(value)}
    if isinstance(value, dict):
        return {key: as_plain(item) for key, item in value.items()}
    return [as_plain(item) for item in value] if isinstance(value, list) else value
