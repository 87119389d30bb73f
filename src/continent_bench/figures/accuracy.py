"""Figures 2, 3 and 6 and their like: SHD against SID, and orientation F1 by graph size."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from continent_bench.figures.results import Results, interval
from continent_bench.figures.style import Plate, legend_rows, look, method_legend, panels

VARIANTS = {  # by the stem's suffix: the aggregates to prefer, and how to say so
    "": ((), "Where a method has several graphs, their union is scored."),
    "_majority": (("majority",), "Baselines keep the edges found in at least half of the episodes."),
    "_best": (("best", "majority"), "As released: CONTINENT's best-compressing model, and the baselines' majority."),
}


def plates(results: Results) -> Iterator[Plate]:
    for suffix, (preferred, note) in VARIANTS.items():
        picked = results.drawn(results.pick(*preferred))
        for study in results.studies():
            rows, design = picked[picked.study == study], results.design(study)
            how = (
                "Each episode's model is scored against that episode's graph."
                if design["change"] == "networks"
                else note
            )
            if rows.empty or (preferred and preferred[0] not in set(rows["aggregate"])):
                continue
            caption = (
                f"{results.title(study)}. Left: normalised SHD against normalised SID, over all sizes;"
                " nearer the origin is better. Right: orientation F1; higher is better."
                f" Means with 95% intervals over runs. {how}"
            )
            notes = (f"{how} {_coverage(results, rows)}", results.failures(rows))
            yield Plate(design["figure"] + suffix, draw(results, rows, results.title(study)), caption, notes)


def draw(results: Results, rows: pd.DataFrame, title: str) -> Figure:
    methods, sizes = results.methods(rows), sorted(set(rows.d))
    figure, [[left, right]] = panels(1, 2, 2.2, legend_rows(len(methods)), width_ratios=[1, 1.5])
    for k, method in enumerate(methods):
        own, style = rows[rows.method == method], look(results, method) | {"elinewidth": 0.8, "ls": ""}
        (shd, shd_error), (sid, sid_error) = interval(own.shd_norm), interval(own.sid_norm)
        left.errorbar(sid, shd, shd_error, sid_error, **style, zorder=20 - k / 10)
        f1, error = np.transpose([interval(own.f1[own.d == d]) for d in sizes])
        right.errorbar(np.arange(len(sizes)) + 0.8 * ((k + 0.5) / len(methods) - 0.5), f1, error, **style)
    left.set(xlabel="Normalised SID", ylabel="Normalised SHD", xlim=(-0.04, 1.02), ylim=(-0.04, 1.02))
    right.set(xlabel="Variables d", ylabel="Orientation F1", xlim=(-0.5, len(sizes) - 0.5), ylim=(-0.04, 1.04))
    right.set_xticks(range(len(sizes)), sizes)
    right.grid(False, axis="x")
    for border in np.arange(len(sizes) - 1) + 0.5:
        right.axvline(border, color="#CCCCCC", lw=0.6)
    figure.suptitle(title)
    method_legend(figure, results, methods)
    return figure


def _coverage(results: Results, rows: pd.DataFrame) -> str:
    counts = rows.method.value_counts()
    fewer = [
        f"{results.label(method)} {counts[method]}" for method in results.methods(rows) if counts[method] < counts.max()
    ]
    return f"95% intervals over {counts.max()} runs" + (f" ({', '.join(fewer)})." if fewer else ".")
