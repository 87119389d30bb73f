"""The one typed source of the workflow's settings. docs/reference/workflow.md describes each key."""

from dataclasses import dataclass, field
from typing import Any

# The keys that an experiment or a method takes from the top level, unless it sets them itself.
SHARED = (
    *("seeds", "sizes", "mechanisms", "noises", "rows", "edges_per_node", "reged_rows"),
    *("timeout", "memory_mb", "plugin_folder"),
)
INHERIT: dict[str, Any] = {key: "${" + key + "}" for key in SHARED}  # OmegaConf reads ${key} as that key's value

DEFAULT = "continent_plus"  # our method

# What an experiment asks of a method: the graphs of a stream of episodes, the delays or the breaks of a time series, or
# the suspects of an incident.
EPISODIC = "episodes"
SERIES_TASKS = ("delays", "breaks")
SUSPECTS = "suspects"
TASKS = (EPISODIC, *SERIES_TASKS, SUSPECTS)

# The columns of runs.csv that can be drawn and compared, besides those that are plug-ins.
CORE_METRICS = (
    *("f1", "shd_norm", "sid_norm", "seconds", "models", "exact_partition", "model_shd_norm"),
    *("held_out_f1", "held_out_shd_norm", "held_out_sid_norm", "f1_reversed"),
    *(f"{view}_{name}" for view in ("running", "merged") for name in ("models", "shd_norm", "exact")),
)


@dataclass
class Experiment:
    name: str = ""  # in runs.csv; the default is its key
    title: str = ""
    figure: str = ""  # the stem of its figure, which several experiments may share; the default is its key
    sweep: dict[str, list[Any]] = field(default_factory=dict)  # by setting: the values to try, in all combinations
    watched_seeds: int | None = None  # on so many seeds, online methods give a full answer after every episode
    plugin_folder: str = INHERIT["plugin_folder"]
    source: str = "simulated"
    task: str = EPISODIC  # filled in by the source
    path: str = ""  # for the source `files`: a table, or a pattern such as data/*.csv with one episode per file
    by: str = ""  # the column that splits such a table into episodes
    truth: str = ""  # its true graph
    graph: str = "erdos_renyi"  # the kind of random graph
    selection: str = "none"
    softness: float = 0.5  # the blur of soft selection, in standard deviations
    change: str = "none"
    constant: bool = False  # an intervention holds its target at one value
    episodes: list[int] = field(default_factory=lambda: [10])  # how many there are of each context
    held_out: int = 0  # further episodes of each context, which no method learns from
    dataset: str = ""  # which one, for a source that has several
    set_aside: bool = False  # of a family of data sets: the third that is kept for a blind test, and not the rest
    is_family: bool = False  # filled in by the source: each seed is another data set, with a size of its own
    shifts: list[str] = field(default_factory=list)  # the ways in which an effect departs in single episodes
    shifted: list[int] = field(default_factory=lambda: [1])  # how many effects do so; each episode draws one count
    roots: str = "still"  # how the roots' means move from one episode to the next
    autocorrelation: float = 0.0  # of every noise, from one row to the next
    selection_strength: float = 0.7  # the share of the rows that a window rejects
    summed: int = 1  # a window is on the sum of so many variables
    noise_size: float = 1.0  # multiplies the noise of every effect
    columns: list[str] = field(default_factory=list)  # the kinds of variable that are not plain numbers
    column_share: float = 0.5  # the share of the variables that are of those kinds
    products: float = 0.0  # the chance that an effect with several parents has a product of two
    hidden: int = 0  # how many hidden common causes there are
    gaps: float = 0.0  # the share of the cells that are missing
    outliers: float = 0.0  # the share of the cells that are wild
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
    colour: str = ""  # with `marker`, its look in every figure, in Matplotlib's terms
    marker: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    sweep: dict[str, list[Any]] = field(default_factory=dict)  # by setting: the values to try, in all combinations
    swept_from: str = ""  # filled in for each of those combinations: the entry that it comes from
    tasks: list[str] = field(default_factory=lambda: [EPISODIC])  # it runs on the experiments that ask for these
    contexts: bool = False  # it finds contexts, so it also runs where the networks differ
    everywhere: bool = False  # it runs there although it finds none
    gaps: bool = False  # it takes rows with gaps; if not, it gets the complete rows
    in_paper: bool = False  # the paper has it, so it also appears in the variants that show just those methods
    rival: bool = False  # it stays out of the paper's figures, and is compared on their data in another one
    figures: bool = True  # if not, it appears in the tables only
    experiments: list[str] | None = None
    max_runs: int | None = None
    max_seeds: int | None = None  # unlike `max_runs`, it may end a job early
    seeds_in: dict[str, int] = field(default_factory=dict)  # the same for single experiments; 0 keeps it out
    max_d: int | None = None  # larger streams are not asked of it
    limit_d: int | None = None  # larger ones would take too long, and their runs are recorded as skipped
    limit_episodes: int | None = None  # the same for longer streams
    timeout: float = INHERIT["timeout"]
    memory_mb: int = INHERIT["memory_mb"]


@dataclass
class Config:
    experiments: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    add_experiments: list[str] = field(default_factory=list)
    add_methods: list[str] = field(default_factory=list)
    added_max_d: int | None = None  # the `max_d` of those added methods that have no limit of their own
    stored_only: list[str] = field(default_factory=list)  # with a snapshot, these keep to the seeds that it holds
    experiment: dict[str, Experiment] = field(default_factory=dict)
    method: dict[str, Method] = field(default_factory=dict)
    method_folder: str = ""  # one more place for method files
    plugin_folder: str = ""  # holds the user's metrics/, mechanisms/ and sources/
    sweep: dict[str, list[Any]] = field(default_factory=dict)  # for the experiments that have no sweep of their own
    focus: str = ""  # the method on which the tables of leads are centred; the default is our default
    lead_metric: str = ""  # in which leads are measured; the default is each experiment's main one
    draw_metrics: list[str] = field(default_factory=list)  # each gets figures of its own, as a plug-in metric does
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
