"""Python values as JSON and arrays. A value that would not come back as it is gets refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from continent.core.errors import InputError

COLLECTIONS: dict[str, Callable[[Any], Any]] = {"tuple": tuple, "frozenset": frozenset, "dict": dict}
ARRAY_KINDS = "biuf"  # truth values, integers and floats
SAVABLE = (
    "only text, numbers, None, lists, tuples, frozensets, plain dicts, NumPy arrays of numbers"
    " and the built-in plug-ins are saved"
)


@dataclass(frozen=True)
class Record:
    """How one class is stored. `tag` and `keys` belong to the format, and never follow a renaming in the code.

    `kind` takes the values in the order of the keys. `parts` gives them, unless the record is only ever read.
    """

    tag: str
    keys: tuple[str, ...]
    kind: Callable[..., Any]
    parts: Callable[[Any], tuple[Any, ...]] | None = None

    @classmethod
    def of_fields(cls, kind: type, keys: str) -> "Record":
        """While the class and its first fields still have the names that the format gave them."""
        return cls(kind.__name__, tuple(keys.split()), kind, attrgetter(*keys.split()))


class Encoder:
    def __init__(self, records: Sequence[Record]) -> None:
        self.records = {record.kind: record for record in records}
        self.arrays: dict[str, Any] = {}

    def __call__(self, value: Any, where: str) -> Any:
        """Types must match exactly, since a subclass would come back as its base. `where` is for the refusal."""
        kind = type(value)
        if isinstance(value, np.generic) and value.dtype.kind in ARRAY_KINDS + "U":
            value = value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if kind is list:
            return [self(item, f"{where}[{k}]") for k, item in enumerate(value)]
        if kind in (tuple, frozenset):
            return {"type": kind.__name__, "items": self(list(value), where)}
        if kind is dict:
            pairs = [[self(key, where), self(item, f"{where}[{key!r}]")] for key, item in value.items()]
            return {"type": "dict", "items": pairs}
        if kind is np.ndarray and value.dtype.kind in ARRAY_KINDS:
            name = f"a{len(self.arrays)}"
            self.arrays[name] = value
            return {"type": "array", "name": name}
        if (record := self.records.get(kind)) and record.parts:
            parts = zip(record.keys, record.parts(value), strict=True)
            return {"type": record.tag} | {key: self(part, f"{where}.{key}") for key, part in parts}
        raise InputError(f"cannot save {where}, of the type {kind.__name__}: {SAVABLE}")


class Decoder:
    def __init__(self, records: Sequence[Record], arrays: Mapping[str, Any]) -> None:
        self.records = {record.tag: record for record in records}
        self.arrays = arrays

    def __call__(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self(item) for item in value]
        if not isinstance(value, dict):
            return value
        tag = value["type"]
        if tag == "array":
            return self.arrays[value["name"]]
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](self(value["items"]))
        record = self.records[tag]
        return record.kind(*(self(value[key]) for key in record.keys))
