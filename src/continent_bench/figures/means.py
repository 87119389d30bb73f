"""The one way in which runs are averaged."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtr, stdtrit

UPPER_QUANTILE = 0.975  # of a two-sided 95% interval
FEWEST_RUNS = 3  # for an interval or a test: two runs say next to nothing of their spread
SHARED = (
    "shared_rows"  # the column that names the rows which a run shares with others, and is empty if they are its own
)

Floats = NDArray[np.float64]


class Metric(NamedTuple):
    label: str
    worst: float | None = None  # what a failed run scores
    counted_by: str = ""  # for a share of edges: the column that says of how many
    least: float = 0.0
    most: float = 1.0
    is_yes_or_no: bool = False  # every run scores 1 or 0


METRICS = {
    "f1": Metric("Orientation F1", worst=0.0),
    "shd_norm": Metric("Normalised SHD", worst=1.0),
    "sid_norm": Metric("Normalised SID", worst=1.0),
    "changes_f1": Metric("F1 of the changed variables", worst=0.0),
    "delay_right": Metric("Found edges with the right delay", counted_by="delay_edges"),
    "break_rows_f1": Metric("F1 of the breaks' rows", worst=0.0),
    "breaks_f1": Metric("F1 of the breaks' rows and variables", worst=0.0),
    "origin_first": Metric("The origin is the first suspect", worst=0.0, is_yes_or_no=True),
    "origin_top3": Metric("The origin is among the first three", worst=0.0, is_yes_or_no=True),
    "direction_credit": Metric("Credit for the direction", worst=0.0),
    "tier_agreement": Metric("Edges that agree with the tiers", counted_by="tier_edges"),
    "firm_right": Metric("Firm directions that are right", counted_by="firm_edges"),
    "auprc": Metric("Area under the precision-recall curve", worst=0.0),
    "skeleton_f1": Metric("Skeleton F1", worst=0.0),
    "cpdag_shd": Metric("Normalised CPDAG SHD", worst=1.0),
    "sid_best": Metric("Normalised SID, at best", worst=1.0),
    "sid_worst": Metric("Normalised SID, at worst", worst=1.0),
    "parent_aid": Metric("Parent AID", worst=1.0),
    "ancestor_aid": Metric("Ancestor AID", worst=1.0),
    "oset_aid": Metric("Optimal-set AID", worst=1.0),
    "precision": Metric("Precision", worst=0.0),
    "recall": Metric("Recall", worst=0.0),
    "firm_recall": Metric("True edges called firm", worst=0.0),
    "seconds": Metric("CPU seconds", most=np.inf),
    "exact_partition": Metric("Exact final partition", worst=0.0),
    **{column: Metric("Models", least=1.0, most=np.inf) for column in ("models", "running_models", "merged_models")},
    **{column: Metric("Normalised SHD") for column in ("model_shd_norm", "running_shd_norm", "merged_shd_norm")},
    **{column: Metric("Edges", most=np.inf) for column in ("delay_edges", "found_edges", "firm_edges", "tier_edges")},
    **{f"{view}_exact": Metric(f"Exact partition, {view}") for view in ("running", "merged")},
    "running_right": Metric("Right count of running models"),
    "merged_right": Metric("Right count of merged contexts"),
    "f1_reversed": Metric("F1 with every edge reversed", worst=0.0),
    "held_out_f1": Metric("Held-out F1", worst=0.0),
    "held_out_shd_norm": Metric("Held-out SHD", worst=1.0),
    "held_out_sid_norm": Metric("Held-out SID", worst=1.0),
}


def metric_named(name: str) -> Metric:
    """Nothing is known of a user's metric but its name."""
    return METRICS.get(name, Metric(name, least=-np.inf, most=np.inf))


class Estimate(NamedTuple):
    """A mean, and the ends of its 95% interval. They are NaN where there are too few runs."""

    mean: float
    low: float = np.nan
    high: float = np.nan

    def __format__(self, spec: str) -> str:
        """Such as "0.98 (0.95 to 1.00)". The spec is that of each number."""
        if np.isnan(self.mean):
            return "–"
        mean, low, high = (format(number, spec or "z.2f") for number in self)
        return mean if np.isnan(self.low) else f"{mean} ({low} to {high})"

    @property
    def bar(self) -> list[list[float]]:
        """As Matplotlib takes the error of one point."""
        return [[abs(self.mean - self.low)], [abs(self.high - self.mean)]]


class Mean(NamedTuple):
    """Over some runs. Its error is NaN if they are too few."""

    value: float
    standard_error: float = np.nan
    degrees_of_freedom: float = np.nan

    @property
    def half(self) -> float:
        """Of the width of its 95% t-interval."""
        return float(stdtrit(self.degrees_of_freedom, UPPER_QUANTILE) * self.standard_error)

    @property
    def p_value(self) -> float:
        """Of the two-sided t-test against 0."""
        return float(2 * stdtr(self.degrees_of_freedom, -abs(self.value) / self.standard_error))

    def within(self, least: float, most: float) -> Estimate:
        """With its interval cut to the values that are possible."""
        half = self.half
        return Estimate(self.value, *np.clip([self.value - half, self.value + half], least, most))


def observations(values: ArrayLike, weights: ArrayLike = 1.0, shared: ArrayLike = np.nan) -> tuple[Floats, Floats]:
    """The known values and their weights. Runs with the same name in `shared` become one, with their mean weight."""
    numbers, shares, names = np.broadcast_arrays(np.asarray(values, float), np.asarray(weights, float), shared)
    known = ~np.isnan(numbers) & (shares > 0)
    numbers, shares, names = numbers[known], shares[known], names[known]
    is_alone = pd.isna(names)
    if is_alone.all():
        return numbers, shares
    groups, _ = pd.factorize(np.where(is_alone, np.arange(len(names)), names))
    totals = np.bincount(groups, shares)
    return np.bincount(groups, shares * numbers) / totals, totals / np.bincount(groups)


def mean_of(values: ArrayLike, weights: ArrayLike = 1.0, shared: ArrayLike = np.nan) -> Mean:
    """Unequal weights make the runs worth fewer: Kish's effective number takes the place of their count."""
    numbers, shares = observations(values, weights, shared)
    mean = float(np.average(numbers, weights=shares)) if len(numbers) else np.nan
    if len(numbers) < FEWEST_RUNS:
        return Mean(mean)
    effective = shares.sum() ** 2 / (shares**2).sum()
    variance = np.average((numbers - mean) ** 2, weights=shares)
    degrees_of_freedom = max(effective - 1, 1)  # below 1, the quantile grows without bound
    return Mean(mean, np.sqrt(variance / (effective - 1)), degrees_of_freedom)


def weighted(rows: pd.DataFrame, column: str) -> Mean:
    """The mean of a column, by the runs' weights. Shares of edges are pooled by their counts too."""
    return mean_of(rows[column], weights_of(rows, column), rows.get(SHARED, np.nan))


def deviation(rows: pd.DataFrame, column: str) -> float:
    """The standard deviation of the observations behind that mean. One has none."""
    numbers, shares = observations(rows[column], weights_of(rows, column), rows.get(SHARED, np.nan))
    return float(np.sqrt(np.cov(numbers, aweights=shares))) if len(numbers) > 1 else np.nan


def weights_of(rows: pd.DataFrame, column: str) -> Floats:
    """Of each run in the mean of this column."""
    weights = np.nan_to_num(rows.weight.to_numpy(dtype=float), nan=1.0)
    counted_by = metric_named(column).counted_by
    return weights * rows[counted_by].to_numpy(dtype=float) if counted_by else weights


def needed_for(column: str) -> list[str]:
    """The columns that the mean of this one reads."""
    return list(dict.fromkeys(filter(None, [column, metric_named(column).counted_by, "weight", SHARED])))


def holm(p_values: list[float]) -> list[float]:
    """Holm's adjusted p-values: the chance of any false verdict among them stays below the level. NaN is no test."""
    adjusted = np.array(p_values, dtype=float)  # statsmodels collects garbage in each call, and there are thousands
    tested = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[tested] = np.maximum.accumulate(adjusted[tested] * np.arange(len(tested), 0, -1))
    return adjusted.clip(max=1).tolist()


def estimate(rows: pd.DataFrame, column: str) -> Estimate:
    """With its interval cut to the metric's range."""
    metric = metric_named(column)
    if metric.is_yes_or_no and rows.weight.nunique() <= 1:
        return wilson(rows[column], rows.get(SHARED, np.nan))
    return weighted(rows, column).within(metric.least, metric.most)


def wilson(values: ArrayLike, shared: ArrayLike = np.nan) -> Estimate:
    """For values between 0 and 1. Unlike a t-interval, it keeps a width when every run is right."""
    numbers, _ = observations(values, shared=shared)
    count, mean = len(numbers), mean_of(numbers).value
    if count < FEWEST_RUNS:
        return Estimate(mean)
    z_squared = ndtri(UPPER_QUANTILE) ** 2
    centre = (count * mean + z_squared / 2) / (count + z_squared)
    spread = count * mean * (1 - mean) + z_squared / 4
    half = np.sqrt(z_squared * spread) / (count + z_squared)
    return Estimate(mean, max(centre - half, 0.0), min(centre + half, 1.0))


def counts(rows: pd.DataFrame, column: str) -> tuple[int, int]:
    """Of a share of edges, over all runs: the edges that are right, and all that were judged."""
    judged = rows[METRICS[column].counted_by].astype(float)
    return round((rows[column].astype(float) * judged).sum()), round(judged.sum())


def tally(rows: pd.DataFrame, column: str) -> str:
    """Such as "10 of 13"."""
    return "{} of {}".format(*counts(rows, column))


def plus_minus(values: pd.Series) -> str:
    """For a notebook's own tables. It does not know the metric's range, as `estimate` does."""
    mean = mean_of(values)
    return f"{Estimate(mean.value)}" if np.isnan(mean.half) else f"{mean.value:.2f} ± {mean.half:.2f}"
