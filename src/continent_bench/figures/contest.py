"""One method against the others. A lead is a mean difference on the same runs, under one protocol for both sides."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent_bench.figures.comparison import absence, metrics_that_apply, scored
from continent_bench.figures.means import SHARED, Estimate, holm, mean_of, metric_named, tally, weighted
from continent_bench.figures.results import RUN, Results
from continent_bench.running import status

LEVEL = 0.05
ROUNDING = 1e-9  # a smaller lead is none
DIGITS = 2  # after the point, unless a lead that holds would then be printed as 0
MAIN_PROTOCOL = "majority"
OTHER_PROTOCOL = "union"


class Lead(NamedTuple):
    """Of one method over another. Too few runs have no interval and no p-value."""

    other: str
    protocol: str
    runs: int
    lead: float
    low: float
    high: float
    p: float
    p_holm: float = np.nan

    @property
    def verdict(self) -> str:
        if np.isnan(self.p):
            return ""
        if abs(self.lead) < ROUNDING or self.p_holm > LEVEL:
            return "tie"
        return "win" if self.lead > 0 else "loss"

    @property
    def is_ahead(self) -> bool:
        """After the correction, or on too few runs for a test."""
        return self.lead >= ROUNDING and self.verdict != "tie"

    @property
    def is_behind(self) -> bool:
        """Before any correction, which should not hide a loss."""
        return self.lead <= -ROUNDING and not self.p > LEVEL

    def __str__(self) -> str:
        must_show = self.verdict == "win" or self.is_behind
        digits = max(DIGITS, -math.floor(math.log10(abs(self.lead)))) if must_show else DIGITS
        shown = f"{Estimate(self.lead, self.low, self.high):+z.{digits}f} {self.verdict}"
        return shown.removesuffix("win").rstrip()


def lead(own: pd.DataFrame, other: pd.DataFrame, metric: str, protocol: str, sign: int = 1) -> Lead | None:
    """Each table has one method's runs. None if they share no run that has the metric."""
    paired = own.merge(other[[*RUN, metric]], on=RUN, suffixes=("", "_other"))
    differences = sign * (paired[metric] - paired[f"{metric}_other"]).dropna()
    if differences.empty:
        return None
    known = paired.loc[differences.index]
    mean = mean_of(differences, known.weight.fillna(1.0), known[SHARED])
    widest = metric_named(metric).most - metric_named(metric).least
    return Lead(other.method.iloc[0], protocol, len(differences), *mean.within(-widest, widest), mean.p_value)


def corrected(leads: list[Lead | None]) -> list[Lead]:
    """Those that exist, as one family of tests."""
    found = list(filter(None, leads))
    return [each._replace(p_holm=p) for each, p in zip(found, holm([each.p for each in found]))]


class Contest:
    """The focus against every other method, on one experiment or one point of a sweep."""

    def __init__(self, results: Results, study: str, point: str = "") -> None:
        self.results, self.study, self.point = results, study, point
        self.focus = results.config["focus"]
        self.title = results.title(study, point)
        runs = results.runs[(results.runs.study == study) & (results.runs.point == point)]
        runs = runs[runs.index.isin(results.drawn(runs).index) | (runs.method == self.focus)].assign(place=study)
        self.metric = results.config["lead_metric"] or metrics_that_apply(runs)[0]
        self.sign = -1 if results.lower_is_better(self.metric) else 1

        here = Results(runs, results.steps.iloc[:0], results.config)
        self.asked = here.pick().query("method == @self.focus")
        self.by_protocol = {
            protocol: dict(iter(scored(here.under(protocol), self.metric).groupby("method")))
            for protocol in (MAIN_PROTOCOL, OTHER_PROTOCOL)
        }
        self.own = self.by_protocol[MAIN_PROTOCOL].get(self.focus, runs.iloc[:0])
        others = [method for method in results.methods(runs) if method != self.focus]
        self.leads = sorted(corrected([self._lead_over(method) for method in others]), key=lambda found: found.lead)

    def _lead_over(self, method: str) -> Lead | None:
        """Under the protocol that suits the other method best."""
        usable = {name: runs for name, runs in self.by_protocol.items() if {self.focus, method} <= set(runs)}
        if not usable:
            return None
        protocol = max(usable, key=lambda name: self.sign * weighted(usable[name][method], self.metric).value)
        return lead(usable[protocol][self.focus], usable[protocol][method], self.metric, protocol, self.sign)

    def score(self) -> str:
        if self.own.empty:
            return absence(self.asked) or "–"
        failed = (self.own.status != status.OK).sum()
        is_share = metric_named(self.metric).counted_by
        score = tally(self.own, self.metric) if is_share else f"{weighted(self.own, self.metric).value:.2f}"
        return score + (f" ({failed} failed)" if failed else "")

    def name(self, found: Lead) -> str:
        """The rival, with whatever is unusual about the comparison."""
        remarks = [found.protocol] * (found.protocol != MAIN_PROTOCOL)
        remarks += [f"{found.runs} runs"] * (found.runs < len(self.own))
        return self.results.label(found.other) + (f" ({', '.join(remarks)})" if remarks else "")
