"""The file: a zip of NumPy arrays, one of which holds a manifest in JSON. A version's codec says what is in those."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import numpy as np

from continent.core.errors import InputError
from continent.storage import format1, format2, format3, format4
from continent.storage.atomic import write_atomically
from continent.storage.place import locate
from continent.storage.saved import Saved

FORMAT = "continent-model"
CODECS = {1: format1.decode, 2: format2.decode, 3: format3.decode, 4: format4.decode}  # each stays for ever
VERSION = max(CODECS)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, OSError)


def save(saved: Saved, path: str | PathLike[str]) -> None:
    content, arrays = format4.encode(saved)
    pack(VERSION, content, arrays, path)


def load(path: str | PathLike[str]) -> Saved:
    with unpacked(path) as (manifest, arrays):
        return CODECS[manifest["version"]](manifest, arrays)


def pack(version: int, content: dict[str, Any], arrays: dict[str, Any], path: str | PathLike[str]) -> None:
    manifest = json.dumps({"format": FORMAT, "version": version} | content).encode()
    buffer = io.BytesIO()
    np.savez(buffer, manifest=np.frombuffer(manifest, np.uint8), **arrays)
    write_atomically(locate(path), buffer.getvalue())


@contextmanager
def unpacked(path: str | PathLike[str]) -> Iterator[tuple[dict[str, Any], Any]]:
    """The manifest and the arrays. If they cannot be read or put to use, the error says that the file is damaged."""
    file = locate(path)
    if not file.is_file():
        raise InputError(f"{path}: there is no saved model here")
    with file.open("rb") as handle:
        try:
            arrays = np.lib.npyio.NpzFile(handle, allow_pickle=False)
            manifest = _manifest(arrays)
            version = manifest["version"]
            if version > VERSION:
                raise InputError(f"{file}: format version {version} is newer than this release's {VERSION}; upgrade")
            yield manifest, arrays
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{file}: this is a damaged model, or no model at all ({error})") from error


def _manifest(arrays: Any) -> dict[str, Any]:
    if broken := arrays.zip.testzip():
        raise ValueError(f"{broken} fails its checksum")
    manifest = json.loads(arrays["manifest"].tobytes())
    if manifest["format"] != FORMAT:
        raise ValueError("it has another format")
    return manifest
