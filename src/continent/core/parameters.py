"""scikit-learn's conventions for an estimator's settings, without the need for scikit-learn."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from difflib import get_close_matches
from inspect import Parameter, signature
from typing import Any, Self

from continent.core.errors import InputError

NESTED = "__"  # as in learner__size: a setting of a plug-in that is a dataclass


class Parameterised:
    """For a class whose constructor stores each argument under its own name, and does nothing else."""

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        arguments = signature(cls).parameters.values()
        starred = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        return {argument.name: argument.default for argument in arguments if argument.kind not in starred}

    def _setting(self, name: str) -> Any:
        """An iterator can be read only once, so it gives way to the list of its items."""
        value = _without_iterators(name, getattr(self, name))
        setattr(self, name, value)
        return value

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. With `deep`, also those of the plug-ins, such as `learner__size`."""
        settings = {name: self._setting(name) for name in self._defaults()}
        for name, plugin in list(settings.items()):
            if deep and is_dataclass(plugin):
                settings |= {name + NESTED + own.name: getattr(plugin, own.name) for own in fields(plugin)}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """Change settings. If one is refused, none changes."""
        changed: dict[str, Any] = {}
        for key in sorted(settings):  # a plug-in comes before its own settings
            name, _, inner = key.partition(NESTED)
            _check_among(name, list(self._defaults()))
            if inner:
                plugin = changed.get(name, getattr(self, name))
                own_keys = [name + NESTED + own.name for own in fields(plugin)] if is_dataclass(plugin) else []
                _check_among(key, own_keys)
                changed[name] = replace(plugin, **{inner: settings[key]})
            else:
                changed[name] = settings[key]
        for name, value in changed.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        """The call that makes it, without the settings that are at their defaults."""
        shown = []
        for name, default in self._defaults().items():
            text = repr(getattr(self, name, default))
            if text not in (repr(default), "[]"):
                shown.append(f"{name}={text}")
        return f"{type(self).__name__}({', '.join(shown)})"


def _check_among(name: str, known: list[str]) -> None:
    if name not in known:
        close = get_close_matches(name, known, 1)
        hint = f" (did you mean {close[0]}?)" if close else ""
        raise InputError(f"there is no setting {name!r}{hint}")


def _without_iterators(name: str, value: Any) -> Any:
    """The very same value, unless it is or holds an iterator."""
    if isinstance(value, Iterator):
        value = list(value)
        if not value:
            raise InputError(f"{name}: this iterator is empty, or has been used up; pass a list")
    if isinstance(value, list | tuple) and any(isinstance(item, Iterator) for item in value):
        return [_without_iterators(name, item) for item in value]
    return value
