"""The saved model: a zip of NumPy arrays, one of which holds JSON. docs/format.md describes it."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from continent.atomic import write_atomically
from continent.columns import Columns
from continent.contexts.comparison import OverlapGain, OverlapTest
from continent.contexts.residual_test import ResidualTest
from continent.contexts.selection import PlainGain, SelectionGain
from continent.episodes import Episode
from continent.errors import InputError
from continent.globe import Globe
from continent.knowledge import Constraints
from continent.network import Additive, Curve, GaussianNoise, Mechanism, Network
from continent.sample import Sample
from continent.splines import Splines
from continent.splines.noise import ShapedNoise

FORMAT, VERSION, FILE = "continent-model", 1, "model.npz"

# A file can name these types and no others. Their names and fields are part of the format.
PARTS = (Globe, Splines, Constraints, ResidualTest, OverlapTest, PlainGain, SelectionGain, OverlapGain)
STATE = (Columns, Episode, Sample, Network, Mechanism, Additive, Curve, GaussianNoise, ShapedNoise)
RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (*PARTS, *STATE)}
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "frozenset": frozenset, "dict": dict}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, OSError)


def locate(path: str | PathLike[str]) -> Path:
    return Path(path, FILE) if Path(path).is_dir() else Path(path)


def write(state: dict[str, Any], path: str | PathLike[str]) -> None:
    arrays: dict[str, Any] = {}
    manifest = {"format": FORMAT, "version": VERSION} | {key: _encode(value, arrays) for key, value in state.items()}
    np.savez(buffer := io.BytesIO(), manifest=np.frombuffer(json.dumps(manifest).encode(), np.uint8), **arrays)
    write_atomically(locate(path), buffer.getvalue())


@contextmanager
def reading(path: str | PathLike[str]) -> Iterator[dict[str, Any]]:
    """The saved state. If it cannot be read or put to use, the error says that the file is damaged."""
    file = locate(path)
    if not file.is_file():
        raise InputError(f"{path}: there is no saved model here")
    with file.open("rb") as stream:
        try:
            arrays: Any = np.lib.npyio.NpzFile(stream, allow_pickle=False)
            if broken := arrays.zip.testzip():
                raise ValueError(f"{broken} fails its checksum")
            manifest = json.loads(arrays["manifest"].tobytes())
            if manifest["format"] != FORMAT:
                raise ValueError("it has another format")
            if (version := manifest["version"]) > VERSION:
                raise InputError(f"{file}: format version {version} is newer than this release's {VERSION}; upgrade")
            yield {key: _decode(value, arrays) for key, value in manifest.items()}
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{file}: this is a damaged model, or no model at all ({error})") from error


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "bif":
        arrays[name := f"a{len(arrays)}"] = value
        return {"type": "array", "name": name}
    if type(value) in RECORDS.values():
        return {"type": type(value).__name__} | {f.name: _encode(getattr(value, f.name), arrays) for f in fields(value)}
    if type(value) in COLLECTIONS.values():
        items = [list(pair) for pair in value.items()] if isinstance(value, dict) else list(value)
        return {"type": type(value).__name__, "items": _encode(items, arrays)}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "__len__"):
        return [_encode(item, arrays) for item in value]
    raise InputError(f"cannot save {value!r}: only the built-in learners, tests and gains, text and numbers are saved")


def _decode(value: Any, arrays: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    if (kind := value["type"]) == "array":
        return arrays[value["name"]]
    if kind in COLLECTIONS:
        return COLLECTIONS[kind](_decode(value["items"], arrays))
    return RECORDS[kind](**{key: _decode(item, arrays) for key, item in value.items() if key != "type"})
