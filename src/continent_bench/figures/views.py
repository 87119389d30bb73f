"""The two things that a method's models can mean while episodes arrive: running models, and merged contexts."""

import pandas as pd

from continent_bench.figures.results import Results

VIEWS = {"running": "Running models", "merged": "Merged contexts"}
PLAIN_COLUMNS = {"models": "models", "shd_norm": "model_shd_norm", "exact": "exact_partition"}  # by a view's suffix
RUNNING_MODULE = "continent"  # the one method whose plain answers on the way are its running models


def steps_by_view(results: Results) -> pd.DataFrame:
    """The steps that give a view. A method that names neither, as in the release, gives the one it answers with."""
    steps = results.steps[results.steps["aggregate"] == "union"]
    steps = steps.astype({f"{view}_{suffix}": float for view in VIEWS for suffix in PLAIN_COLUMNS})
    counts = [f"{view}_models" for view in VIEWS]
    for (_, method), own in steps.groupby(["study", "method"]):
        if own[counts].notna().any(axis=None):
            continue
        view = "running" if results.config["method"][method]["module"] == RUNNING_MODULE else "merged"
        for suffix, column in PLAIN_COLUMNS.items():
            steps.loc[own.index, f"{view}_{suffix}"] = own[column].astype(float)
    return steps.dropna(subset=counts, how="all")


def lacking_views(results: Results, steps: pd.DataFrame) -> str:
    """Says which curves these results do not hold, or is empty."""
    parts = []
    for view, name in VIEWS.items():
        giving = set(steps.method[steps[f"{view}_models"].notna()])
        parts += [f"{name.lower()} of {results.label(m)}" for m in results.methods(results.runs) if m not in giving]
    return f"Not recorded on the way: {'; '.join(parts)}." if parts else ""
