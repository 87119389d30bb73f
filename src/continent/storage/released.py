"""What `continent.storage` offered in release 0.1.0: a file of format 1 as a dict. Nothing here uses it."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

from continent.storage import archive
from continent.storage.format1 import RECORDS
from continent.storage.place import FILE, locate
from continent.storage.values import Decoder, Encoder

__all__ = ["FILE", "locate", "reading", "write"]


def write(state: dict[str, Any], path: str | PathLike[str]) -> None:
    encoder = Encoder(RECORDS)
    content = {key: encoder(value, key) for key, value in state.items()}
    archive.pack(1, content, encoder.arrays, path)


@contextmanager
def reading(path: str | PathLike[str]) -> Iterator[dict[str, Any]]:
    with archive.unpacked(path) as (manifest, arrays):
        decoder = Decoder(RECORDS, arrays)
        yield {key: decoder(value) for key, value in manifest.items()}
