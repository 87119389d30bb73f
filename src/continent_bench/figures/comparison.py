"""Which runs count in a comparison, and the sentences that tell a reader so.

The tables here have a row per run and method, and a column `place` that names where it is drawn, such as "d = 5".
"""

from collections import defaultdict
from collections.abc import Callable

import pandas as pd

from continent_bench.figures.captions import MECHANISMS
from continent_bench.figures.means import METRICS, Estimate, estimate, metric_named
from continent_bench.figures.results import RUN, Results
from continent_bench.running import status
from continent_bench.scoring.metrics import main_metrics

MOST_PLACES_NAMED = 6  # in a sentence; more are counted
REASONS = {status.UNSUPPORTED: "it cannot take the data", status.SKIPPED: "a limit in the config skipped its runs"}


def by_size(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(place="d = " + rows.d.astype(str))


def by_study(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(place=rows.study.map({study: results.title(study) for study in results.studies()}))


def mechanism_named(mechanism: str) -> str:
    return f"{MECHANISMS.get(mechanism, mechanism)} functions"


def listed(results: Results, methods: list[str]) -> str:
    """Labels may hold commas."""
    return "; ".join(map(results.label, methods))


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
        candidates += ["firm_right", "auprc"]
    given = [metric for metric in candidates if rows[metric].notna().any()]
    return given or ["f1"]


def absence(own: pd.DataFrame) -> str:
    """Why a method has no score at all on these runs of its own, or nothing if it finished one."""
    if own.empty or (own.status == status.OK).any():
        return ""
    if not own.status.isin(status.UNTRIED).all():
        return "failed"
    return status.SKIPPED if (own.status == status.SKIPPED).any() else status.UNSUPPORTED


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
    fewer, absent = defaultdict(list), defaultdict(list)  # by what is said of them: the methods
    for method in results.methods(rows):
        own, asked = counts[method], rows[rows.method == method]
        if len(few := own[(own > 0) & (own < most)]):
            fewer[f"only {_span(few)}{_where(few.index, counts.index)}{_why(asked, few.index)}"].append(method)
        tried = asked.place[~asked.status.isin(status.UNTRIED)]
        if len(untried := counts.index[~counts.index.isin(tried)]):
            absent[f"absent{_where(untried, counts.index)}{_why(asked, untried)}"].append(method)
    for verb, remarks in (("has", fewer), ("is", absent)):
        for remark, methods in remarks.items():
            if len(methods) == 1:
                sentences.append(f"{listed(results, methods)} {verb} {remark}.")
            else:
                sentences.append(f"Each of these {verb} {remark}: {listed(results, methods)}.")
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


def _why(asked: pd.DataFrame, places: pd.Index) -> str:
    endings = set(asked.status[asked.place.isin(places)])
    reasons = [reason for ending, reason in REASONS.items() if ending in endings]
    return f", as {' or '.join(reasons)}" if reasons else ""
