"""The figure of one experiment. Figures 2, 3 and 6 and their like show orientation F1 by size, then SHD and SID."""

import pandas as pd

from continent_bench.figures import by_method
from continent_bench.figures.by_method import Panel
from continent_bench.figures.catalogue import is_by_mechanism
from continent_bench.figures.comparison import coverage, listed, mechanism_named, metrics_that_apply, numbers, scored
from continent_bench.figures.means import metric_named, tally
from continent_bench.figures.results import Results
from continent_bench.figures.style import NAMES, Plate, in_rows

NARROWEST = 0.65  # inches, of a panel
DISTANCES = ("shd_norm", "sid_norm")


def draw(results: Results, rows: pd.DataFrame, width: float, metric: str = "") -> Plate:
    """With a `metric`, it shows just that one."""
    study = rows.study.iloc[0]
    rows, keys = _in_parts(results, rows)
    main, *others = [metric] if metric else metrics_that_apply(rows)
    has_distances = not metric and main == "f1" and not results.is_series(study)
    further = [other for other in others if not has_distances or other == "auprc"]
    most = int((width - NAMES) / NARROWEST)

    grid, drawn = [], []
    for name in [main, *further]:
        # The first metric lists every method, so that those without a result are seen.
        own = rows if name == main else rows[rows.method.isin(rows.method[rows[name].notna()])]
        parts = own.sort_values(keys, kind="stable").groupby("place", sort=False)
        grid += in_rows([Panel(part, name, str(place) * (len(parts) > 1)) for place, part in parts], most)
        drawn.append(numbers(scored(rows, name), name, keys))
    notes = [*coverage(results, rows, main), "Runs count by their weights." * (rows.weight.nunique() > 1)]
    if has_distances:
        distances, remarks = _distances(results, rows)
        if len(grid) == 1 and len(grid[0]) + len(distances) < most:
            grid[0] += distances
        elif distances:
            grid.append(distances)
        drawn += [
            numbers(scored(own, name).assign(**dict.fromkeys(keys, "all")), name, keys) for own, name, _ in distances
        ]
        notes += [*remarks, *(_record(results, rows, other) for other in others if metric_named(other).counted_by)]
    return Plate(by_method.figure(results, grid, width), notes, drawn)


def _in_parts(results: Results, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows with a `place` for each panel, and the columns that tell those apart."""
    study = rows.study.iloc[0]
    if results.is_family(study):
        return rows.assign(place=results.title(study)), []
    sizes = "d = " + rows.d.astype(str)
    if not is_by_mechanism(results.design(study)):
        return rows.assign(place=sizes), ["d"]
    functions = rows.mechanism.map(mechanism_named)
    return rows.assign(place=functions + ", " + sizes if sizes.nunique() > 1 else functions), ["d", "mechanism"]


def _distances(results: Results, rows: pd.DataFrame) -> tuple[list[Panel], list[str]]:
    """The panels of SHD and SID, which pool the others, and what the caption must say of them."""
    counted = scored(rows, "f1")
    places = counted.place.nunique()
    lacking = counted[counted.groupby("method").place.transform("nunique") < places]
    pooled = rows[~rows.method.isin(lacking.method)]
    title = "All runs" * (places > 1)
    panels = [Panel(pooled, name, title) for name in DISTANCES if pooled[name].notna().any()]

    remarks = []
    if places > 1:
        left_out = f", and so leave out {listed(results, results.methods(lacking))}" if len(lacking) else ""
        remarks.append(f"SHD and SID pool the panels of F1{left_out}.")
    if (rows.f1.notna() & rows.sid_norm.isna()).any():
        remarks.append("A run whose truth has a cycle has no SID.")
    return panels, remarks


def _record(results: Results, rows: pd.DataFrame, metric: str) -> str:
    judged = rows[rows[metric].notna()]
    parts = []
    for method in results.methods(judged):
        parts.append(f"{results.label(method)} {tally(judged[judged.method == method], metric)}")
    return f"{metric_named(metric).label}, over each method's finished runs: {'; '.join(parts)}."
