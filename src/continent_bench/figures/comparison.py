"""Which runs count in a comparison, and the sentences that tell a reader so.

The tables here have a row per run and method, and a column `place` that names where it is drawn, such as "d = 5".
"""

from collections.abc import Callable

import pandas as pd

from continent_bench.figures.means import METRICS, Estimate, estimate, metric_named
from continent_bench.figures.results import RUN, Results
from continent_bench.running import status
from continent_bench.scoring.metrics import main_metrics

MOST_PLACES_NAMED = 6  # in a sentence; more are counted


def by_size(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(place="d = " + rows.d.astype(str))


def by_study(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(place=rows.study.map({study: results.title(study) for study in results.studies()}))


def scored(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The runs that count. A method takes no part at a place where it never gives the metric."""
    rows = rows[~rows.status.isin(status.UNTRIED)]
    values_given = rows[metric].where(rows.status == status.OK).groupby([rows.place, rows.method]).transform("count")
    rows = rows[values_given > 0]
    failed = rows.status != status.OK
    if metric_named(metric).worst is None:
        spoilt = rows.assign(failed=failed).groupby(RUN).failed.transform("any")
        return rows[~spoilt.astype(bool)]
    worst = {column: known.worst for column, known in METRICS.items() if known.worst is not None}
    return rows.assign(**{column: rows[column].mask(failed, value) for column, value in worst.items()})


def numbers(
    counted: pd.DataFrame, metric: str, by: list[str], average: Callable[[pd.DataFrame, str], Estimate] = estimate
) -> pd.DataFrame:
    """What a figure draws of the runs that count, for its CSV: a row per study, method and value of these columns."""
    keys = ["study", *by, "method"]
    groups = counted.dropna(subset=metric).groupby(keys, sort=False)
    lines = [(*values, metric, len(own), *average(own, metric)) for values, own in groups]
    return pd.DataFrame(lines, columns=[*keys, "metric", "runs", *Estimate._fields])


def metrics_that_apply(rows: pd.DataFrame) -> list[str]:
    """For one study, the main one first."""
    candidates = [*main_metrics(rows.d.max()), "changes_f1", "delay_right", "breaks_f1", "origin_top3"]
    if (rows.mechanism == "real").all():
        candidates.append("firm_right")
    given = [metric for metric in candidates if rows[metric].notna().any()]
    return given or ["f1"]


def absence(own: pd.DataFrame) -> str:
    """Why a method has no score at all on these runs of its own, or nothing if it finished one."""
    if own.empty or (own.status == status.OK).any():
        return ""
    return "unsupported" if (own.status == status.UNSUPPORTED).all() else "failed"


def run_counts(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """By place and method, the runs that count. A share of no edges counts too, as it adds nothing to the pool."""
    counted = scored(rows, metric)
    if not metric_named(metric).counted_by:
        counted = counted[counted[metric].notna()]
    counts = pd.crosstab(counted.place, counted.method)
    return counts.reindex(index=counted.place.unique(), columns=rows.method.unique(), fill_value=0)


def coverage(results: Results, rows: pd.DataFrame, metric: str) -> list[str]:
    """How many runs a mean has, and every way in which the methods by runs are not a full rectangle."""
    counts = run_counts(rows, metric)
    if counts.empty:
        return [results.failures(rows)]
    most = counts.max(axis=1)
    sentences = [f"A mean is over {_span(most)} {'run' if most.max() == 1 else 'runs'}."]
    for method in results.methods(rows):
        own, label = counts[method], results.label(method)
        if (fewer := own[(own > 0) & (own < most)]).any():
            sentences.append(f"{label} has only {_span(fewer)}{_where(fewer.index, counts.index)}.")
        endings = rows[rows.method == method].groupby("place").status.agg(set).reindex(counts.index)
        cannot_run = endings.isna() | (endings == {status.UNSUPPORTED})
        if cannot_run.any():
            sentences.append(
                f"{label} is absent{_where(counts.index[cannot_run], counts.index)}{_why(endings[cannot_run])}."
            )
    if failures := results.failures(rows):
        treatment = "is left out for every method" if metric_named(metric).worst is None else "gets the worst score"
        sentences.append(f"{failures} A failed run {treatment}, and a method that finished none has no mean.")
    return sentences


def _span(counts: pd.Series) -> str:
    return " to ".join(map(str, sorted({counts.min(), counts.max()})))


def _where(places: pd.Index, every: pd.Index) -> str:
    if len(places) == len(every):
        return ""
    return (
        f" in {len(places)} of {len(every)} places" if len(places) > MOST_PLACES_NAMED else f" at {'; '.join(places)}"
    )


def _why(endings: pd.Series) -> str:
    return ", as it cannot take the data" if endings.notna().all() else ""
