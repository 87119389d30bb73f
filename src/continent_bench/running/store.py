"""Finished runs, found again by what decided them: the method's key and the rows that it was given.

So a job that Snakemake repeats, for a new seed or after a kill, runs only what has never been run.
"""

import gzip
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from continent.storage.atomic import write_atomically
from continent_bench.running import status
from continent_bench.streams.archive import Given

Record = dict[str, Any]

NAME_DIGITS = 24  # 96 bits: no two runs share a file by chance
# Another processor may round the last digits of simulated rows otherwise. That moves a sketch far less than this, and
# an edit to a single value moves it far more.
SAME_SKETCH = 1e-6
GAP = np.pi  # stands for a gap in a sketch; no measured value is just that


class Store:
    """`folder` holds this workflow's runs of one method on one study, and `published` a snapshot's.

    If those are `trusted`, they are found by their rows alone.
    """

    def __init__(
        self, folder: Path | None, published: Path | None = None, retry: bool = False, trusted: bool = False
    ) -> None:
        self.folder = folder
        self.published: list[Record] = read_packed(published) if published else []
        self.retry = retry
        self.trusted = trusted

    def find(self, key: str, given: Given) -> Record | None:
        file = self._file(key, given)
        found = [json.loads(file.read_text())] if file and file.exists() else []
        if self.published:
            data = sketch(given)
            alike = [record for record in self.published if "data" in record and _alike(record["data"], data)]
            found += [record | {"key": key} for record in alike if self.trusted or record["key"] == key]
        usable = (record for record in found if not (self.retry and record["status"] in status.FAILURES))
        return next(usable, None)

    def keep(self, key: str, given: Given, result: Record) -> Record:
        record = result | {"key": key, "data": sketch(given)}
        if file := self._file(key, given):
            write_atomically(file, json.dumps(record).encode())
        return record

    def _file(self, key: str, given: Given) -> Path | None:
        if self.folder is None:
            return None
        identity = hashlib.sha256(f"{key} {_layout(given)}".encode())
        for rows in (*given.episodes, *given.held_out):
            identity.update(rows.tobytes())
        return self.folder / f"{identity.hexdigest()[:NAME_DIGITS]}.json"


def sketch(given: Given) -> dict[str, Any]:
    """A few numbers that change with any value of a stream, but not with its rounding."""
    rows = np.nan_to_num(np.vstack([*given.episodes, *given.held_out]), nan=GAP)
    sizes = np.abs(rows).mean(axis=0)
    sizes[sizes == 0] = 1
    values = (rows / sizes).ravel()
    places = np.arange(len(values))
    sums = [values @ np.cos(places), values @ np.sin(places), np.log(sizes) @ (1 + np.arange(len(sizes)))]
    layout = hashlib.sha256(_layout(given).encode()).hexdigest()[:NAME_DIGITS]
    return {"layout": layout, "sums": [round(float(total), 8) for total in sums]}


def _layout(given: Given) -> str:
    shapes = [[rows.shape for rows in part] for part in (given.episodes, given.held_out)]
    return json.dumps([shapes, given.categorical])


def _alike(first: dict[str, Any], second: dict[str, Any]) -> bool:
    return first["layout"] == second["layout"] and np.allclose(first["sums"], second["sums"], rtol=0, atol=SAME_SKETCH)


def read_packed(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def write_packed(path: Path, content: Any) -> None:
    text = json.dumps(content, separators=(",", ":"))
    write_atomically(path, pack(text.encode()))


def pack(content: bytes) -> bytes:
    """With no time in its header, the same content gives the same file."""
    return gzip.compress(content, mtime=0)
