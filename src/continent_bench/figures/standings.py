"""The focus against every other method, in each comparison that a figure shows."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from continent_bench.figures import cells
from continent_bench.figures.captions import PROTOCOLS
from continent_bench.figures.catalogue import Kind, Target, is_by_mechanism, targets
from continent_bench.figures.cells import Cell
from continent_bench.figures.comparison import absence, metrics_that_apply, scored
from continent_bench.figures.contest import LOSS, Lead, leads_of
from continent_bench.figures.contexts import SHARES, with_shares
from continent_bench.figures.means import metric_named, needed_for, weighted
from continent_bench.figures.results import RUN, Results
from continent_bench.figures.views import steps_by_view
from continent_bench.running import status

MAIN_PROTOCOL = "majority"
OTHER_PROTOCOL = "union"
WHOLE = ""  # as the name of a part of an experiment
PART_NAMES = {"d": "d = {}", "mechanism": "{}"}


class Comparison(NamedTuple):
    part: str
    metric: str
    protocol: str


class Contest:
    """On one experiment, or one point of a sweep."""

    def __init__(self, standings: "Standings", study: str, point: str, runs: pd.DataFrame) -> None:
        self.standings, self.study, self.point, self.runs = standings, study, point, runs
        self.results, self.focus = standings.results, standings.focus
        self.metric = self.results.config["lead_metric"] or metrics_that_apply(runs)[0]
        self.asked = self.parts(runs[runs.method == self.focus])
        shown = standings.shown[study]
        self.protocols = [
            name for name in (MAIN_PROTOCOL, OTHER_PROTOCOL, "best") if name != "best" or (self.metric, name) in shown
        ]
        self.shown = shown | {(self.metric, protocol): set(runs.method) for protocol in self.protocols}
        self._leads: dict[tuple[str, str], dict[str, list[Lead]]] = {}

    @cached_property
    def split_by(self) -> list[str]:
        """The columns by whose values a figure shows its runs apart."""
        columns = ["d"] * (not self.results.is_family(self.study))
        columns += ["mechanism"] * is_by_mechanism(self.results.design(self.study))
        return [column for column in columns if self.runs[column].nunique() > 1]

    def parts(self, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """By name: all these runs, then those of each size, of each family of functions, and of each pair of both."""
        parts = {WHOLE: rows}
        for columns in (own for count in (1, 2) for own in combinations(self.split_by, count)):
            for values, own in rows.groupby(list(columns)):
                parts[", ".join(PART_NAMES[column].format(value) for column, value in zip(columns, values))] = own
        return parts

    def counted(self, metric: str, protocol: str) -> pd.DataFrame:
        return self.standings.counted(metric, protocol).get((self.study, self.point), self.runs.iloc[:0])

    def own(self, part: str = WHOLE, metric: str = "") -> pd.DataFrame:
        """The focus's runs that count."""
        rows = self.counted(metric or self.metric, MAIN_PROTOCOL)
        return self.parts(rows[rows.method == self.focus]).get(part, rows.iloc[:0])

    def compared(self, metric: str, protocol: str) -> dict[str, list[Lead]]:
        """By part: the leads over the methods that a figure shows by this metric."""
        if (metric, protocol) not in self._leads:
            rows = self.counted(metric, protocol)
            rows = rows[rows.method.isin({self.focus, *self.shown[metric, protocol]})]
            sign = -1 if self.results.lower_is_better(metric) else 1
            found = {name: leads_of(self.focus, own, metric, protocol, sign) for name, own in self.parts(rows).items()}
            self._leads[metric, protocol] = found
        return self._leads[metric, protocol]

    def leads(self, part: str = WHOLE) -> list[Lead]:
        """By the main metric, the worst first. Each has the protocol that suits the rival best, and a loss if any."""
        sign = -1 if self.results.lower_is_better(self.metric) else 1
        by_rival = defaultdict(list)
        for protocol in self.protocols:
            for found in self.compared(self.metric, protocol).get(part, []):
                by_rival[found.other].append(found)
        chosen = [
            max(own, key=lambda each: (each.verdict == LOSS, sign * each.other_score)) for own in by_rival.values()
        ]
        return sorted(chosen, key=lambda found: (found.verdict != LOSS, found.lead))

    @cached_property
    def losses(self) -> dict[Comparison, list[Lead]]:
        """The worst first."""
        lost = {}
        for metric, protocol in self.shown:
            for part, leads in self.compared(metric, protocol).items():
                if behind := [found for found in leads if found.verdict == LOSS]:
                    lost[Comparison(part, metric, protocol)] = sorted(behind, key=lambda found: found.lead)
        return lost

    @cached_property
    def forfeits(self) -> dict[str, str]:
        """By part: why the focus has no score where another method has. A run that was not tried loses nothing."""
        reasons = {}
        for part, rows in self.parts(self.runs).items():
            tried = rows[(rows.method == self.focus) & (rows.status != status.SKIPPED)]
            if absence(tried) and (rows.status == status.OK).any():
                reasons[part] = absence(tried)
        return {WHOLE: reasons[WHOLE]} if WHOLE in reasons else reasons

    def score(self, part: str = WHOLE) -> Cell:
        own = self.own(part)
        if own.empty:
            return cells.absent(absence(self.asked[part]))
        failed = int((own.status != status.OK).sum())
        is_share = metric_named(self.metric).counted_by
        score = cells.counted(own, self.metric) if is_share else cells.number(weighted(own, self.metric).value)
        return score.remarked(f"{failed} failed" if failed else "", failed=failed)

    def remark(self, found: Lead, part: str = WHOLE, with_scores: bool = True) -> str:
        """Whatever is unusual about a comparison by the main metric, and both scores if that changes the focus's."""
        remarks = [PROTOCOLS[found.protocol].name] * (found.protocol != MAIN_PROTOCOL) + self.fewer_runs(found, part)
        if with_scores and remarks and f"{found.score:.2f}" != f"{weighted(self.own(part), self.metric).value:.2f}":
            remarks.append(found.scores)
        return ", ".join(remarks)

    def fewer_runs(self, found: Lead, part: str) -> list[str]:
        """A remark, if the lead rests on fewer runs than the focus has."""
        return [f"{found.runs} run{'s' * (found.runs > 1)}"] * (found.runs < len(self.asked[part]))


class Standings:
    """The contests of a results folder, and the work that they share."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.focus = results.config["focus"]
        self._runs: dict[str, pd.DataFrame] = {}
        self._counted: dict[tuple[str, str], dict[tuple, pd.DataFrame]] = {}

    @cached_property
    def contests(self) -> list[Contest]:
        runs = self._under(OTHER_PROTOCOL)
        return [
            Contest(self, study, str(point), own)
            for study in self.results.studies()
            for point, own in runs[runs.study == study].groupby("point", sort=False)
            if self.focus in set(own.method)
        ]

    @cached_property
    def shown(self) -> dict[str, dict[tuple[str, str], set[str]]]:
        """By study, and by metric and protocol: the methods that some figure shows so."""
        runs = dict(iter(self._under(OTHER_PROTOCOL).groupby("study")))
        applying = {study: metrics_that_apply(own) for study, own in runs.items()}
        shown: dict[str, dict[tuple[str, str], set[str]]] = defaultdict(dict)
        for target in targets(self.results.config, self.results.pairs()):
            for protocol in target.figures.values():
                for study, method in target.needs:
                    for metric in _metrics(self.results, target, study, applying.get(study, [])):
                        shown[study].setdefault((metric, protocol or OTHER_PROTOCOL), set()).add(method)
        return shown

    def counted(self, metric: str, protocol: str) -> dict[tuple, pd.DataFrame]:
        """By study and point: the runs that count."""
        if (metric, protocol) not in self._counted:
            runs = self._under(protocol)
            rows = scored(runs if metric in runs else runs.assign(**{metric: float("nan")}), metric)
            needed = list(dict.fromkeys([*RUN, "method", "status", *needed_for(metric)]))
            self._counted[metric, protocol] = dict(iter(rows[needed].groupby(["study", "point"])))
        return self._counted[metric, protocol]

    def _under(self, protocol: str) -> pd.DataFrame:
        if protocol not in self._runs:
            runs = self.results.competing(self.results.under(protocol))
            if protocol == OTHER_PROTOCOL and len(self.results.steps):
                runs = with_shares(runs, steps_by_view(self.results))
            self._runs[protocol] = runs.assign(place=runs.study + "/" + runs.point)
        return self._runs[protocol]


standings = lru_cache(maxsize=1)(Standings)  # most tables read the same ones


def _metrics(results: Results, target: Target, study: str, applying: list[str]) -> Iterator[str]:
    """Those by which a figure shows a study. A count of models is left out, as neither more nor fewer are better."""
    if target.metric:
        yield from {target.metric} - {"models"}
    elif target.kind is Kind.RECOVERY:
        yield from SHARES
    elif target.kind is Kind.COST:
        yield from ("f1", "seconds")
    elif target.kind in (Kind.SWEEP, Kind.SETTINGS):
        yield from applying[:1]
    elif target.kind in (Kind.STUDY, Kind.OVERVIEW):
        yield from applying
        if target.kind is Kind.STUDY and applying[:1] == ["f1"] and not results.is_series(study):
            yield from ("shd_norm", "sid_norm")
