"""A results folder, read back, and the one way in which runs are averaged."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

RUN = ["study", "mechanism", "noise", "d", "seed"]


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    steps: pd.DataFrame
    config: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Results":
        runs, steps = (pd.read_csv(next(folder.glob(f"{name}.csv*"))) for name in ("runs", "steps"))
        return cls(runs, steps, json.loads((folder / "config.json").read_text()))

    def label(self, method: str) -> str:
        return self.config["method"][method]["label"]

    def design(self, study: str) -> dict[str, Any]:
        return self.config["experiment"][study]

    def studies(self, among: list[str] | None = None) -> list[str]:
        return [study for study in among or self.config["experiment"] if study in set(self.runs.study)]

    def methods(self, rows: pd.DataFrame) -> list[str]:
        return [method for method in self.config["method"] if method in set(rows.method)]

    def drawn(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Without the methods that are for the tables only."""
        return rows[rows.method.isin([name for name, method in self.config["method"].items() if method["figures"]])]

    def context_methods(self) -> list[str]:
        return [method for method in self.methods(self.drawn(self.runs)) if self.config["method"][method]["contexts"]]

    def title(self, study: str) -> str:
        design = self.design(study)
        return design["title"] + (f" ({design['reged_rows']:,}-row file)" if design["source"] == "reged" else "")

    def pick(self, *preferred: str) -> pd.DataFrame:
        """One row per run and method: the first of these aggregates that it has, or else its union."""
        rank = self.runs["aggregate"].map({name: k for k, name in enumerate([*preferred, "union"])})
        ranked = self.runs.loc[rank.dropna().sort_values(kind="stable").index]
        return ranked.drop_duplicates([*RUN, "method"]).sort_index()

    def failures(self, rows: pd.DataFrame) -> str:
        """Says which runs a mean lacks, or is empty."""
        parts = []
        for method, group in rows.drop_duplicates([*RUN, "method"]).groupby("method"):
            if failed := group.status[group.status != "ok"].value_counts().to_dict():
                kinds = ", ".join(f"{count} {status}" for status, count in failed.items())
                parts.append(f"{self.label(str(method))} {sum(failed.values())} of {len(group)} ({kinds})")
        return f"Missing runs: {'; '.join(parts)}" if parts else ""


def interval(values: pd.Series) -> tuple[float, float]:
    """The mean over runs, and half the width of its 95% t-interval."""
    values = values.dropna()
    n = len(values)
    return values.mean(), (stdtrit(n - 1, 0.975) * values.std() / np.sqrt(n) if n > 1 else np.nan)


def plus_minus(values: pd.Series) -> str:
    mean, half = interval(values)
    return "–" if np.isnan(mean) else f"{mean:.2f}" if np.isnan(half) else f"{mean:.2f} ± {half:.2f}"
