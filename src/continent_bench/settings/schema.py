"""The one typed source of the workflow's settings. docs/workflow.md describes each key."""

from dataclasses import dataclass, field
from typing import Any

# The keys that an experiment or a method takes from the top level, unless it sets them itself.
SHARED = ("seeds", "sizes", "mechanisms", "noises", "rows", "edges_per_node", "reged_rows", "timeout", "memory_mb")
INHERIT: dict[str, Any] = {key: "${" + key + "}" for key in SHARED}  # OmegaConf reads ${key} as that key's value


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
    softness: float = 0.5  # the blur of soft selection, in standard deviations
    change: str = "none"
    constant: bool = False  # an intervention holds its target at one value
    episodes: list[int] = field(default_factory=lambda: [10])  # how many there are of each context
    held_out: int = 0  # further episodes of each context, which no method learns from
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
