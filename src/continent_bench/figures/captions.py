"""What the figures show, in words. The report and the workflow's own report print these."""

from typing import NamedTuple

WARM = 10.0  # °C, the paper's border between the seasons


class Protocol(NamedTuple):
    """A way in which each method's graphs become one. A comparison applies one protocol to all its methods."""

    preferred: tuple[str, ...]  # the aggregates to take, where a method has them; a single graph is its own union
    name: str
    title: str
    note: str


PROTOCOLS = {
    "union": Protocol(
        (),
        "union",
        "Scored by the union",
        "Where a method has several graphs, their union is scored, as in the paper's text.",
    ),
    "majority": Protocol(
        ("majority",),
        "majority",
        "Scored by the majority",
        "Where a method has several graphs, it keeps the edges of at least half the episodes.",
    ),
    "best": Protocol(
        ("best", "majority"),
        "as released",
        "Scored as in the authors' code",
        "As in the authors' code, a method with contexts gives its best-compressing model, and any other its majority.",
    ),
}
BY_EPISODE = "Where the networks differ, each episode's model is scored against that episode's graph."
PAPER_ONLY = "With only the paper's methods"
WITH_RIVALS = "With the other rivals too"
RIVALS_APART = "Any other rival that ran on this data is in a variant of this figure."
FEWER_SEEDS = "Left out, as they have only some of these runs"

OZONE = (
    "Daily ozone against temperature in Switzerland in 2009 (Tübingen pair 49; Mooij et al., 2016; data: BAFU)."
    f" Colour is the monthly episode, and the marker is the season, split at {WARM:.0f} °C. The file has no dates:"
    " its 365 rows are read as consecutive days."
)
STUDY = (
    "Each method by the metrics that apply to this data. For SHD and SID lower is better, and for all others higher."
    " Means with 95% intervals over runs."
)
MEANS = "Means with 95% intervals over runs."
BARE_MEANS = "Means over runs."
_AT_BEST = f"Each rival has the best of a grid of settings. {MEANS}"
SERIES = {  # by task
    "delays": (
        "Edges are those of the summary graph: one for each cause and effect, at any delay. A pair that acts both ways"
        f" has two. {_AT_BEST}"
    ),
    "breaks": (
        "Reported breaks are matched one to one with the true ones, within a tolerance in rows. A score that needs"
        f" their variables is given only where both the truth and the method name them. {_AT_BEST}"
    ),
}
INCIDENTS = (
    "Each method gets healthy rows and one incident's, with no graph, and ranks the variables. A score is the share of"
    " incidents, and its interval is Wilson's. DoWhy gets a graph that a rival has learned from the healthy rows, and"
    " each rival has the best of a grid of settings."
)
OVERVIEW = "A row per method and a column per experiment. Means with 95% intervals over runs."
SETTINGS = f"A panel per experiment, with the swept values evenly spaced, each in a shade of its own. {MEANS}"
SWEEP = f"A curve per method. The swept values are evenly spaced, with the methods side by side at each. {MEANS}"
_TWO_COUNTS = (
    "Running models are those that a method keeps as episodes arrive. Merged contexts are what the final merge"
    " would make of them at that moment."
)
ERROR_OVER_TIME = (
    f"Mean normalised SHD of the individual models after each episode, and after the final merge. {_TWO_COUNTS}"
    " A model is compared with the graph of the context that most of its episodes come from. Bands are 95% intervals."
)
COUNT_OVER_TIME = (
    f"The number of models after each episode, and after the final merge. {_TWO_COUNTS} The grey line is the mean"
    " number of true contexts seen so far. Bands are 95% intervals."
)
AUTHORS_COUNT = f"The authors' files under their own split: five slices of one column, each halved. {COUNT_OVER_TIME}"
RECOVERY = (
    "First: the share of streams whose final partition of episodes is exactly right. Then: the share"
    f" of episodes after which there are as many models as true contexts seen so far. {_TWO_COUNTS} Bars are 95%"
    " Wilson intervals over runs. The counts are of the runs that were watched on the way."
)
COST = (
    "Mean run time per stream, and F1, with 95% intervals. A method that is a rule also pays for its start, an"
    " online one for its answers on the way, and one with alternatives for all of them."
)
EXAMPLE = (
    "A true graph beside its estimate. The run is chosen by a rule that sees no score: the config's first experiment"
    " that recorded edges, its seed 0, the size nearest to 10 variables, and the first functions and noise by name."
    " The rule is applied once to the data that shaped the default, and once to the data that did not."
    " A reversed edge points as it was estimated. The numbers are those of the columns, from 0."
)
CALIBRATION = (
    "Claimed against observed probability. The ordered pairs of all runs are pooled, in bins of equal width. A point is"
    " a bin's mean claim, and the share of its pairs that are true edges. Below the diagonal, a method claims too much."
)
HELD_OUT = "Normalised SHD and SID, and orientation F1, of the model that best compresses a held-out episode."
TABLES = "Every method on every experiment, and the published numbers beside those measured here."

# By stem. Any other figure takes the title of its experiment, or else its stem in words.
FIGURE_TITLES = {
    "fig1_ozone": "Figure 1. Ozone and temperature",
    "fig2_selection_bias": "Figure 2. Selection bias",
    "fig3_interventions": "Figure 3. Unknown interventions",
    "fig4_shd_over_time": "Figure 4. SHD as episodes arrive",
    "fig5_model_count": "Figure 5. The number of models as episodes arrive",
    "fig6_reged15": "Figure 6. REGED15",
    "appendix_iid": "Appendix. i.i.d. episodes",
    "appendix_reged5": "Appendix. REGED5",
    "stream_kinds": "Kinds of stream",
    "column_kinds": "Kinds of column",
    "mixed_networks": "Networks with categories",
    "families": "Other people's networks and systems",
    "families_bias": "Published networks under selection bias",
    "families_interventions": "Published networks under interventions",
    "blind_families": "Other people's networks and systems, set aside",
    "blind_families_bias": "Published networks under selection bias, set aside",
    "blind_families_interventions": "Published networks under interventions, set aside",
    "example_graph": "A true graph beside an estimate",
    "calibration": "Claimed against observed probability",
    "blind_calibration": "Claimed against observed probability, set aside",
}
MECHANISMS = {"linear": "Linear", "mild": "Mildly bent", "osc": "Oscillating", "poly": "Polynomial", "kinked": "Kinked"}
SWEPT = {  # the keys that do not explain themselves
    "rows": "Rows per episode",
    "reged_rows": "Rows in the file",
    "sizes": "Variables",
    "noise_size": "Size of the noise",
    "selection_strength": "Strength of selection",
    "softness": "Softness of selection",
    "edges_per_node": "Edges per variable",
    "gaps": "Share of missing cells",
    "outliers": "Share of outlying cells",
    "hidden": "Hidden causes",
    "products": "Chance of a product",
    "shifted": "Changes per episode",
    "summed": "Variables selected on",
    "column_share": "Share of such columns",
}


def in_words(key: str) -> str:
    """A swept setting, as the label of an axis."""
    return SWEPT.get(key, key.replace("_", " ").capitalize())
