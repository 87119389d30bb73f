"""The file in which a batch's streams reach the methods. It holds none of their truth."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from continent.storage.atomic import write_atomically
from continent_bench.answers import Rows
from continent_bench.streams.stream import Stream


class Given(NamedTuple):
    """All that a method may know of a stream."""

    episodes: list[Rows]
    held_out: list[Rows]
    categorical: list[int]
    targets: Sequence[list[int]] = ()  # by episode, if they are known: the variables that were intervened on


def write_streams(batch: list[Stream], path: Path, stamps: Sequence[str] = ()) -> None:
    """The stamps say what they were made from."""
    arrays: dict[str, Any] = {"stamps": np.array(stamps)}
    for number, stream in enumerate(batch):
        arrays |= {f"{number}/episode/{k}": rows for k, rows in enumerate(stream.episodes)}
        arrays |= {f"{number}/held_out/{k}": rows for k, rows in enumerate(stream.held_out)}
        arrays[f"{number}/categorical"] = np.array(stream.categorical, dtype=int)
        arrays |= {f"{number}/targets/{k}": np.array(own, dtype=int) for k, own in enumerate(stream.targets)}
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    write_atomically(path, buffer.getvalue())


def read_stamps(path: str | Path) -> list[str]:
    with np.load(path) as arrays:
        return arrays["stamps"].tolist() if "stamps" in arrays else []


def read_streams(path: str) -> Iterator[Given]:
    """One stream at a time."""
    with np.load(path) as arrays:
        numbers = dict.fromkeys(name.split("/")[0] for name in arrays if "/" in name)
        for number in numbers:
            episodes = [arrays[name] for name in arrays if name.startswith(f"{number}/episode/")]
            held_out = [arrays[name] for name in arrays if name.startswith(f"{number}/held_out/")]
            targets = [arrays[name].tolist() for name in arrays if name.startswith(f"{number}/targets/")]
            yield Given(episodes, held_out, arrays[f"{number}/categorical"].tolist(), targets)
