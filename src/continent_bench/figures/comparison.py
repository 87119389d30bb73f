"""Like for like: which runs the methods that stand side by side are averaged over."""

from dataclasses import dataclass

import pandas as pd

from continent_bench.figures.means import METRICS, UNKNOWN
from continent_bench.figures.results import RUN, Results
from continent_bench.running import status

PAIR = 2  # with so few variables, only the direction of the one edge is in question


@dataclass(frozen=True)
class Comparison:
    """At each place, such as a size, all methods in `rows` have the same runs."""

    rows: pd.DataFrame
    place: str  # the column that tells the places apart
    on_subset: bool

    @property
    def heading(self) -> str:
        return "All methods, on shared runs" if self.on_subset else "Methods with every run"

    @property
    def count(self) -> str:
        """The runs behind one point, such as "20 runs" or "4 to 8 runs"."""
        if self.rows.empty:
            return "no runs"
        counts = self.rows.groupby([self.place, "method"]).size()
        if counts.min() < counts.max():
            return f"{counts.min()} to {counts.max()} runs"
        return runs_in_words(counts.max())

    def across_places(self) -> pd.DataFrame:
        """The rows of the methods that are at every place, which alone can be averaged over all of them."""
        places = self.rows.groupby("method")[self.place].transform("nunique")
        return self.rows[places == self.rows[self.place].nunique()]


def compare(rows: pd.DataFrame, metric: str, place: str) -> list[Comparison]:
    """The methods that have every run and, if some have fewer, all methods on the runs that they share.

    `rows` has one row per run and method.
    """
    rows = scored(rows, metric, place)
    if rows.empty:
        return [Comparison(rows, place, on_subset=False)]
    run = rows.groupby(RUN).ngroup()
    runs_here = run.groupby(rows[place]).transform("nunique")
    runs_of_method = run.groupby([rows[place], rows.method]).transform("size")
    has_every_run = runs_of_method == runs_here
    main = Comparison(rows[has_every_run], place, on_subset=False)
    if has_every_run.all():
        return [main]
    methods_here = rows.groupby(place).method.transform("nunique")
    methods_of_run = rows.method.groupby(run).transform("size")
    return [main, Comparison(rows[methods_of_run == methods_here], place, on_subset=True)]


def scored(rows: pd.DataFrame, metric: str, place: str) -> pd.DataFrame:
    """The runs that count. A method takes no part at a place where it never gives the metric."""
    rows = rows.assign(weight=rows.groupby(RUN).weight.transform("max"))  # a failed run may not know its own
    rows = rows[rows.status != status.UNSUPPORTED]
    values_given = rows.groupby([place, "method"])[metric].transform("count")
    rows = rows[values_given > 0]
    failed = rows.status != status.OK
    if METRICS.get(metric, UNKNOWN).worst is None:
        spoilt = rows.assign(failed=failed).groupby(RUN).failed.transform("any")
        return rows[~spoilt.astype(bool)]
    worst = {column: known.worst for column, known in METRICS.items() if known.worst is not None}
    return rows.assign(**{column: rows[column].mask(failed, value) for column, value in worst.items()})


def metrics_that_apply(rows: pd.DataFrame) -> list[str]:
    """For one study, the main one first."""
    candidates = ["direction_credit" if (rows.d == PAIR).all() else "f1", "tier_agreement", "changes_f1"]
    if (rows.mechanism == "real").all():
        candidates.append("firm_right")
    given = [metric for metric in candidates if rows[metric].notna().any()]
    return given or ["f1"]


def absence(own: pd.DataFrame) -> str:
    """Why a method has no score at all on these runs of its own, or nothing if it finished one."""
    if own.empty or (own.status == status.OK).any():
        return ""
    return "unsupported" if (own.status == status.UNSUPPORTED).all() else "failed"


def runs_in_words(count: int) -> str:
    return "1 run" if count == 1 else f"{count} runs"


def gaps(results: Results, rows: pd.DataFrame) -> tuple[str, ...]:
    """The footer's lines on the runs that did not finish."""
    failures = results.failures(rows)
    if failures:
        failures += (
            " A failed run gets the worst score; for counts, times and shares of edges it is left out for every method."
            " A method that finished none has no point."
        )
    return failures, results.unsupported(rows)
