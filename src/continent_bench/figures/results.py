"""A results folder, read back."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from continent_bench.figures.captions import PROTOCOLS
from continent_bench.figures.catalogue import is_incident, is_series
from continent_bench.figures.data import Data, data_of
from continent_bench.figures.listing import TOLD
from continent_bench.figures.means import METRICS, SHARED, plus_minus
from continent_bench.running import status
from continent_bench.settings.schema import DEFAULT, Method

__all__ = ["RUN", "Results", "plus_minus"]

RUN = ["study", "point", "mechanism", "noise", "d", "seed"]
LOWER_IS_BETTER = ("shd_norm", "sid_norm", "seconds")  # how such columns' names end

# A stored folder lacks the keys and the columns that have come since. They are read as their defaults, and as empty.
KEYS = {"focus": DEFAULT, "lead_metric": "", "draw_metrics": [], "lower_is_better": [], "metrics": {}, "ozone": True}
COLUMNS = [*METRICS, "weight", "tier_edges", "firm_edges", "delay_edges"]


@dataclass(frozen=True, eq=False)
class Results:
    runs: pd.DataFrame
    steps: pd.DataFrame
    config: dict[str, Any]

    def __post_init__(self) -> None:
        sharing = [study for study in self.config["experiment"] if self.data(study).shares_rows]
        object.__setattr__(self, "runs", _completed(self.runs, sharing))
        object.__setattr__(self, "steps", _completed(self.steps, sharing))

    @classmethod
    def read(cls, folder: Path, *, steps: bool = True) -> "Results":
        runs = _read_table(folder, "runs")
        config = KEYS | json.loads((folder / "config.json").read_text())
        config["method"] = {name: asdict(Method()) | entry for name, entry in config["method"].items()}
        return cls(runs, _read_table(folder, "steps") if steps else runs.iloc[:0], config)

    def pairs(self) -> set[tuple[str, str]]:
        """The studies and methods that have runs."""
        return set(zip(self.runs.study, self.runs.method))

    def only(self, pairs: Iterable[tuple[str, str]]) -> "Results":
        wanted = set(pairs)

        def among(table: pd.DataFrame) -> pd.DataFrame:
            keep = [pair in wanted for pair in zip(table.study.tolist(), table.method.tolist())]
            return table.loc[keep]

        return Results(among(self.runs), among(self.steps), self.config)

    def label(self, method: str) -> str:
        return self.config["method"][method]["label"]

    @property
    def focus_label(self) -> str:
        focus = self.config["focus"]
        return self.label(focus) if focus in self.config["method"] else focus

    def design(self, study: str) -> dict[str, Any]:
        return self.config["experiment"][study]

    def data(self, study: str) -> Data:
        return data_of(self.design(study))

    def is_family(self, study: str) -> bool:
        """Each seed is another data set, so its sizes are not shown apart. A stored config may lack the key."""
        return self.design(study).get("is_family", False)

    def is_series(self, study: str) -> bool:
        return is_series(self.design(study))

    def is_incident(self, study: str) -> bool:
        return is_incident(self.design(study))

    def studies(self, among: list[str] | None = None) -> list[str]:
        present = set(self.runs.study.unique())
        return [study for study in among or self.config["experiment"] if study in present]

    def methods(self, rows: pd.DataFrame) -> list[str]:
        """The focus comes first."""
        present = set(rows.method.unique())
        listed = [method for method in self.config["method"] if method in present]
        return sorted(listed, key=lambda method: method != self.config["focus"])

    def drawn(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Without the methods that are for the tables only. The focus is never one of those."""
        shown = [name for name, method in self.config["method"].items() if method["figures"]]
        return rows[rows.method.isin([*shown, self.config["focus"]])]

    def competing(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The runs of the focus, and of the methods that it can lose to."""
        told = [name for name, method in self.config["method"].items() if method["module"] == TOLD]
        return self.drawn(rows[~rows.method.isin(told) | (rows.method == self.config["focus"])])

    def title(self, study: str, point: str = "") -> str:
        design = self.design(study)
        title = design["title"]
        if design["source"] == "reged":
            title += f" ({design['reged_rows']:,}-row file)"
        return f"{title}, {point}" if point else title

    def pick(self, *preferred: str) -> pd.DataFrame:
        """One row per run and method: the first of these aggregates that it has, or else its union."""
        ranks = {name: rank for rank, name in enumerate([*preferred, "union"])}
        rank = self.runs["aggregate"].map(ranks).dropna()
        ranked = self.runs.loc[rank.sort_values(kind="stable").index]
        return ranked.drop_duplicates([*RUN, "method"]).sort_index()

    def under(self, protocol: str) -> pd.DataFrame:
        return self.pick(*PROTOCOLS[protocol].preferred)

    def lower_is_better(self, metric: str) -> bool:
        return metric.endswith(LOWER_IS_BETTER) or metric in self.config["lower_is_better"]

    def failures(self, rows: pd.DataFrame) -> str:
        """Says which runs failed, or is empty."""
        parts = []
        for method, own in rows.drop_duplicates([*RUN, "method"]).groupby("method"):
            failed = own.status[own.status.isin(status.FAILURES)]
            if len(failed):
                kinds = ", ".join(f"{count} {kind}" for kind, count in failed.value_counts().items())
                parts.append(f"{self.label(str(method))} {len(failed)} of {len(own)} ({kinds})")
        return f"Failed runs: {'; '.join(parts)}." if parts else ""


def _read_table(folder: Path, name: str) -> pd.DataFrame:
    """A snapshot's may be compressed."""
    plain = folder / f"{name}.csv"
    return pd.read_csv(plain if plain.exists() else folder / f"{name}.csv.gz", low_memory=False)


def _completed(table: pd.DataFrame, sharing: list[str]) -> pd.DataFrame:
    absent = {column: float("nan") for column in COLUMNS if column not in table}
    point = table.point.astype(object).where(table.point.notna(), "") if "point" in table else ""
    shared = table.study.astype(object).where(table.study.isin(sharing)) if "study" in table else None
    return table.assign(point=point, **{SHARED: shared}, **absent)
