"""The one typed source of the workflow's settings. docs/workflow.md describes each key."""

from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

# OmegaConf reads strings of this form as "the value of that top-level key".
INHERIT: dict[str, Any] = {
    key: f"${{{key}}}"
    for key in (
        "seeds",
        "sizes",
        "mechanisms",
        "noises",
        "rows",
        "edges_per_node",
        "reged_rows",
        "timeout",
        "memory_mb",
    )
}


class ConfigError(Exception):
    """A setting that cannot work. The message names it."""


@dataclass
class Experiment:
    name: str = ""  # in runs.csv; the default is its key
    title: str = ""
    figure: str = ""  # the stem of its figure; the default is its key
    source: str = "simulated"
    path: str = ""  # for the source `files`: a table, or a pattern such as data/*.csv with one episode per file
    by: str = ""  # the column that splits such a table into episodes
    truth: str = ""  # its true graph
    selection: str = "none"
    softness: float = 0.5
    change: str = "none"
    constant: bool = False
    episodes: list[int] = field(default_factory=lambda: [10])
    held_out: int = 0
    seeds_per_job: int = 1
    seeds: int = INHERIT["seeds"]
    sizes: list[int] = INHERIT["sizes"]
    mechanisms: list[str] = INHERIT["mechanisms"]
    noises: list[str] = INHERIT["noises"]
    rows: int = INHERIT["rows"]
    edges_per_node: float = INHERIT["edges_per_node"]
    reged_rows: int = INHERIT["reged_rows"]


@dataclass
class Method:
    module: str = ""  # the default is its key
    label: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    contexts: bool = False  # it finds contexts, so it also runs where the networks differ
    figures: bool = True  # if not, it appears in the tables only
    experiments: list[str] | None = None
    max_runs: int | None = None
    max_d: int | None = None
    timeout: float = INHERIT["timeout"]
    memory_mb: int = INHERIT["memory_mb"]


@dataclass
class Config:
    experiments: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    add_experiments: list[str] = field(default_factory=list)
    add_methods: list[str] = field(default_factory=list)
    experiment: dict[str, Experiment] = field(default_factory=dict)
    method: dict[str, Method] = field(default_factory=dict)
    method_folder: str = ""  # one more place for method files
    note: str = ""
    download: bool = False
    seeds: int = 5
    sizes: list[int] = field(default_factory=lambda: [5, 10, 15])
    mechanisms: list[str] = field(default_factory=lambda: ["poly", "osc"])
    noises: list[str] = field(default_factory=lambda: ["gaussian", "uniform"])
    rows: int = 1000
    edges_per_node: float = 2.0
    reged_rows: int = 500
    timeout: float = 900.0
    memory_mb: int = 4000


def require(condition: object, key: str, expected: str, got: object) -> None:
    if not condition:
        raise ConfigError(f"{key}: expected {expected}, got {got!r}")


def require_among(key: str, values: Collection[Any], known: Collection[Any]) -> None:
    for value in values:
        if value not in known:
            close = get_close_matches(str(value), [str(option) for option in known], 1)
            hint = f" (did you mean {close[0]}?)" if close else ""
            raise ConfigError(f"{key}: expected one of [{', '.join(map(str, known))}], got {value!r}{hint}")
