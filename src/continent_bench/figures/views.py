"""The two things that a method's models can mean while episodes arrive: running models, and merged contexts."""

import pandas as pd

from continent_bench.figures.comparison import by_size, by_study
from continent_bench.figures.results import Results

VIEWS = {"running": "Running models", "merged": "Merged contexts"}


def steps_by_view(results: Results) -> pd.DataFrame:
    """The steps that give a view."""
    steps = results.steps[results.steps["aggregate"] == "union"]
    return steps.dropna(subset=[f"{view}_models" for view in VIEWS], how="all")


def by_study_and_size(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(place=by_study(results, rows).place + ", " + by_size(rows).place)


def lacking_views(results: Results, steps: pd.DataFrame) -> str:
    """Says which curves these results do not hold, or is empty."""
    parts = []
    for view, name in VIEWS.items():
        giving = set(steps.method[steps[f"{view}_models"].notna()])
        parts += [f"{name.lower()} of {results.label(m)}" for m in results.methods(results.runs) if m not in giving]
    return f"Not recorded on the way: {'; '.join(parts)}." if parts else ""
