"""The files that hold runs: a job's JSON, and a snapshot's, which is packed. Each is a list with a record per run."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from continent.storage.atomic import write_atomically

Record = dict[str, Any]


def read(path: str | Path) -> Any:
    content = Path(path).read_bytes()
    return json.loads(gzip.decompress(content) if Path(path).suffix == ".gz" else content)


def write(path: Path, content: Any) -> None:
    text = json.dumps(content, separators=(",", ":")).encode()
    write_atomically(path, pack(text) if path.suffix == ".gz" else text)


def pack(content: bytes) -> bytes:
    """With no time in its header, the same content gives the same file."""
    return gzip.compress(content, mtime=0)


def by_seed(files: Iterable[str | Path]) -> dict[int, list[Record]]:
    """Of several files that hold a seed, the last counts."""
    found: dict[int, list[Record]] = {}
    for file in files:
        own = defaultdict(list)
        for record in read(file):
            own[record["run"]["seed"]].append(record)
        found |= own
    return found


def records(files: Iterable[str | Path], seeds: Iterable[int]) -> list[Record]:
    found = by_seed(files)
    return [record for seed in seeds for record in found[seed]]


def run_name(method: str, point: str, run: Record) -> str:
    """As runs.csv and the logs give it, and as `continent replay` takes it."""
    return f"{method}/{point}/{run['mechanism']}-{run['noise']}-d{run['d']}-seed{run['seed']}"


def unfinished_file(graphs: Path) -> Path:
    """Where a job keeps its runs until it has made them all."""
    return graphs.with_suffix(".unfinished")
