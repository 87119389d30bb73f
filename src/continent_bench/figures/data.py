"""What is known of an experiment's data, beyond its settings."""

import tomllib
from collections.abc import Collection, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

SOURCES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
REGED_PARTS = 10  # an episode of a small network of REGED is one such part of its file
REGED_GENES = 999
OTHER_DATA = ("source", "dataset", "change")  # a sweep of these may lead to another entry of sources.toml


class Data(NamedTuple):
    """sources.toml says what the fields mean."""

    kind: str
    about: str
    truth: str
    shaped: bool = False
    shares_rows: bool = False
    size: str | dict[str, str] = ""
    pool: int | dict[str, int] = 0


def data_of(design: dict[str, Any]) -> Data:
    """Nothing is known of a user's source but its name."""
    unknown = {"kind": "sampled", "about": f"The source {design['source']}", "truth": "what that source gives"}
    return Data(**SOURCES.get(design["source"], unknown))


def described(studies: Sequence[tuple[dict[str, Any], Collection[int]]]) -> list[str]:
    """For each source: what its data is, its size and its truth. A study is its design and its numbers of variables."""
    by_source: dict[tuple[str, str, str], dict[str, list[str]]] = {}
    alike = [(own, variables) for design, variables in studies for own in _points(design, OTHER_DATA)]
    for design, variables in alike:
        data = data_of(design)
        size = ", ".join(filter(None, [f"{_span(variables)} variables", _size(design, max(variables))]))
        by_source.setdefault((data.kind, data.about, data.truth), {}).setdefault(size, []).append(design["title"])
    sentences = []
    for (kind, about, truth), sizes in by_source.items():
        is_alone = len(by_source) == len(sizes) == 1
        parts = [size if is_alone else f"{size} ({'; '.join(dict.fromkeys(titles))})" for size, titles in sizes.items()]
        sentences.append(f"Data ({kind}): {about}. Size: {'; '.join(parts)}. Truth: {truth}.")
    return sentences


def _points(design: dict[str, Any], keys: Sequence[str]) -> list[dict[str, Any]]:
    """The design at each combination of those of these keys that it sweeps."""
    sweep = {key: values for key, values in design.get("sweep", {}).items() if key in keys}
    return [design | dict(zip(sweep, values)) for values in product(*sweep.values())]


def _size(design: dict[str, Any], variables: int) -> str:
    """A run's episodes and rows, over all points of a sweep."""
    points = _points(design, ("episodes", "rows", "reged_rows"))
    counts = [sum(own["episodes"]) if isinstance(own["episodes"], list) else own["episodes"] for own in points]
    rows = [_rows(own, count, variables) for own, count in zip(points, counts)]
    size = data_of(design).size
    if isinstance(size, dict):
        size = size.get(design.get("dataset") or design["change"], "")
    episodes = "one table" if set(counts) == {1} else f"{_span(counts)} episodes"
    return size.format(episodes=episodes, rows=_span(rows))


def _rows(design: dict[str, Any], episodes: int, variables: int) -> int:
    """Of an episode. A source with a pool has no more rows than that to deal out."""
    if design["source"] == "reged":
        return design["reged_rows"] // (episodes if variables == REGED_GENES else REGED_PARTS)
    pool = data_of(design).pool
    if isinstance(pool, dict):
        pool = pool.get(design.get("dataset") or design["change"], 0)
    return min(design["rows"], pool // episodes) if pool else design["rows"]


def _span(counts: Collection[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
