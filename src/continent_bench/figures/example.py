"""A true graph beside the focus's estimate of it."""

from collections import Counter
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from continent_bench.figures.layout import shaping
from continent_bench.figures.results import Results
from continent_bench.figures.style import GREY, LINE, Plate, blank, legend, stack, wrapped

Edge = tuple[int, int]  # a cause and its effect
Point = tuple[float, float]

USUAL_SIZE = 10  # variables: enough for errors to show, and few enough to follow each edge
NODE = 11  # points across
HEAD = 10  # the scale of an arrow's head
NONE = "No run has recorded its edges."
# They differ in their strokes too, for print in grey.
VERDICTS: dict[str, dict[str, Any]] = {
    "right": {"color": "#222222", "lw": 0.7, "ls": "-"},
    "reversed": {"color": "#0072B2", "lw": 1.5, "ls": "-"},
    "false": {"color": "#D55E00", "lw": 1.1, "ls": (0, (3, 1.2))},
    "missed": {"color": "#999999", "lw": 1.0, "ls": (0, (1, 1.2))},
}


def chosen(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    """The runs that are shown. No score has a say in this, and the caption states the rule."""
    recorded = rows[rows.reindex(columns=["edges", "true_edges"]).notna().all(axis=1)]
    ranks = {study: rank for rank, study in enumerate(results.studies())}
    keyed = recorded.assign(
        rank=recorded.study.map(ranks),
        distance=(recorded.d - USUAL_SIZE).abs(),
        shaped=recorded.study.map(lambda study: shaping(results, study) == "yes"),
    )
    return keyed.sort_values(["rank", "distance", "d", "point", "mechanism", "noise"]).drop_duplicates("shaped")


def draw(results: Results, rows: pd.DataFrame, width: float) -> Plate:
    """A row for each of the runs that were `chosen`."""
    columns = ["study", "d", "method", "cause", "effect", "verdict"]
    if rows.empty:
        return Plate(blank(NONE, width), [NONE], [pd.DataFrame(columns=columns)])
    figure, bands = stack(width, [width / 2 + 2 * LINE] * len(rows))
    notes, lines = [], []
    for band, run in zip(bands, rows.to_dict("records")):
        truth = _edges(run["true_edges"])
        judged = verdicts(truth, _edges(run["edges"]))
        places = _on_a_circle(run["d"], truth)
        title, label = results.title(run["study"], run["point"]), results.label(run["method"])
        band.suptitle(wrapped(title, width), size="medium", weight="bold")
        left, right = band.subplots(1, 2)
        _graph(left, places, dict.fromkeys(sorted(truth), "right"), "Truth")
        _graph(right, places, judged, wrapped(label, width / 2))

        counts = Counter(judged.values())
        tallies = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS)
        kind = f" ({run['mechanism']} functions, {run['noise']} noise)" * (run["mechanism"] != "real")
        notes.append(f"{title}{kind}: {tallies}.")
        lines += [(run["study"], run["d"], run["method"], *edge, verdict) for edge, verdict in judged.items()]
    legend(figure, [Line2D([], [], label=verdict.capitalize(), **style) for verdict, style in VERDICTS.items()])
    return Plate(figure, notes, [pd.DataFrame(lines, columns=columns)])


def verdicts(truth: set[Edge], estimate: set[Edge]) -> dict[Edge, str]:
    """On the estimate's edges, and on the true ones that it has in neither direction."""
    found = dict.fromkeys(truth - estimate, "missed") | dict.fromkeys(truth & estimate, "right")
    for cause, effect in estimate - truth:
        is_reversed = found.get((effect, cause)) == "missed"
        found[cause, effect] = "reversed" if is_reversed else "false"
        if is_reversed:
            del found[effect, cause]
    return dict(sorted(found.items()))


def _edges(text: str) -> set[Edge]:
    """From the notation of runs.csv."""
    pairs = [word.split(">") for word in text.split() if word != "none"]
    return {(int(cause), int(effect)) for cause, effect in pairs}


def _on_a_circle(d: int, truth: set[Edge]) -> dict[int, Point]:
    """So no edge runs through a node. Clockwise from the top, causes come first, as far as cycles allow."""
    graph = nx.DiGraph(sorted(truth))
    graph.add_nodes_from(range(d))
    order = reversed(list(nx.dfs_postorder_nodes(graph)))
    angles = np.linspace(0, 2 * np.pi, d, endpoint=False)
    return dict(zip(order, zip(np.sin(angles), np.cos(angles))))


def _graph(axes: Axes, places: dict[int, Point], edges: dict[Edge, str], title: str) -> None:
    for (cause, effect), verdict in edges.items():
        bend = 0.15 if (effect, cause) in edges else 0  # or the two would lie on each other
        start, end = places[cause], places[effect]
        path: dict[str, Any] = {"connectionstyle": f"arc3,rad={bend}", "shrinkA": NODE / 2, "shrinkB": NODE / 2}
        style = VERDICTS[verdict]
        axes.add_patch(FancyArrowPatch(start, end, arrowstyle="-", **path, **style))
        # The head is drawn apart, or its outline would be dashed too.
        axes.add_patch(
            FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=HEAD, lw=0, color=style["color"], **path)
        )
    for node, (x, y) in places.items():
        axes.plot(x, y, marker="o", markersize=NODE, markerfacecolor="white", markeredgewidth=0.6, color=GREY)
        axes.text(x, y, str(node), ha="center", va="center_baseline")
    axes.set(title=title, xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), aspect="equal")
    axes.set_axis_off()
