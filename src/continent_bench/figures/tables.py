"""Tables, each written as CSV, Markdown and LaTeX."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from continent_bench.figures.results import Results, interval, plus_minus

METRICS = {"shd_norm": "SHD", "sid_norm": "SID", "f1": "F1"}
LATEX = {"±": r"$\pm$", "–": "--", "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$"}


@dataclass(frozen=True)
class Table:
    stem: str
    cells: pd.DataFrame  # as a reader sees them
    caption: str
    numbers: pd.DataFrame | None = None  # for the CSV, if it differs

    def markdown(self) -> str:
        lines = [self.cells.columns, ["---"] * self.cells.shape[1], *self.cells.to_numpy()]
        return "".join(
            "| " + " | ".join(re.sub(r"([|<*\[`\\])", r"\\\1", str(c)) for c in line) + " |\n" for line in lines
        )

    def latex(self) -> str:
        def escape(text: object) -> str:
            return re.sub(r"[±–\\^~<>&%$#_{}]", lambda found: LATEX.get(found[0], f"\\{found[0]}"), str(text))

        head, *body = (" & ".join(map(escape, line)) + r" \\" for line in [self.cells.columns, *self.cells.to_numpy()])
        tabular = [
            rf"\begin{{tabular}}{{{'l' * self.cells.shape[1]}}}",
            r"\toprule",
            head,
            r"\midrule",
            *body,
            r"\bottomrule",
        ]
        lines = [r"\begin{table}", rf"\caption{{{escape(self.caption)}}}", *tabular, r"\end{tabular}", r"\end{table}"]
        return "\n".join(lines) + "\n"

    def save(self, folder: Path) -> None:
        numbers = self.cells if self.numbers is None else self.numbers
        numbers.to_csv(folder / f"{self.stem}.csv", index=False, float_format="%.4g")
        (folder / f"{self.stem}.md").write_text(f"{self.markdown()}\n{self.caption}\n", encoding="utf-8")
        (folder / f"{self.stem}.tex").write_text(self.latex(), encoding="utf-8")


def tables(results: Results) -> Iterator[Table]:
    runs = results.pick()
    held_out = [study for study in results.studies() if results.design(study)["held_out"]]
    rows = runs[runs.study.isin(held_out) & runs.method.isin(results.context_methods())]
    if len(rows):
        caption = "Normalised SHD and SID, and orientation F1, of the model that best compresses a held-out episode."
        yield _means("table1_held_out", results, rows, "held_out_", caption)
    yield _means(
        "summary", results, runs, "", "Normalised SHD and SID, and orientation F1, of every method's union graph."
    )


def _means(stem: str, results: Results, runs: pd.DataFrame, prefix: str, caption: str) -> Table:
    cells, numbers = [], []
    for study in results.studies():
        for d, rows in runs[runs.study == study].groupby("d"):
            for method in results.methods(rows):
                own = rows[rows.method == method]
                done, missing = int((own.status == "ok").sum()), int((own.status != "ok").sum())
                cells.append(
                    {"Experiment": results.title(study), "d": d, "Method": results.label(method)}
                    | {name: plus_minus(own[prefix + metric]) for metric, name in METRICS.items()}
                    | {"Runs": done, "Missing": missing}
                )
                numbers.append({"experiment": study, "d": d, "method": method, "runs": done, "missing": missing})
                for metric in METRICS:
                    numbers[-1][metric], numbers[-1][f"{metric}_ci95"] = interval(own[prefix + metric])
    caption = f"{caption} Means with 95% intervals over runs. {results.config['note']}".strip()
    return Table(stem, pd.DataFrame(cells), caption, pd.DataFrame(numbers))
