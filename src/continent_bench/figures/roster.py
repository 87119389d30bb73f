"""For the report: which methods took part, which runs gave no answer, and what did not run."""

import tomllib
from pathlib import Path

import pandas as pd

from continent_bench.figures.leads import PAPERS
from continent_bench.figures.listing import BAR, TOLD
from continent_bench.figures.results import Results
from continent_bench.running import status
from continent_bench.settings.schema import DEFAULT

ABOUT = tomllib.loads(Path(__file__).with_name("methods.toml").read_text("utf-8"))
BASELINES = {"globe": "GLOBE", "ges": "GES", "resit": "RESIT", "jci_pc": "JCI-PC", "lingam": "LiNGAM"}
TUNED = "continent_tuned"
ROLES = (
    "The paper's method",
    "The paper's baselines",
    "This library's, and not in the paper",
    "Others, not in the paper",
)
ENDINGS = {
    status.ERROR: "Failed with an error",
    status.TIMEOUT: "Timed out",
    status.MEMORY: "Ran out of memory",
    status.UNSUPPORTED: "Unsupported: it cannot take the data",
    status.SKIPPED: "Skipped: a limit in the config kept it from trying",
}


def methods(results: Results) -> dict[str, dict[str, str]]:
    """By role and label: what each method that has runs is."""
    found: dict[str, dict[str, str]] = {role: {} for role in ROLES}
    papers, baselines, ours, others = found.values()
    for name in results.methods(results.runs):
        entry = results.config["method"][name]
        module = entry["module"]
        about = ABOUT.get(name) or ABOUT.get(module) or f"A method that this grid adds, from the file {module}."
        settings = ", ".join(f"{key} = {value}" for key, value in entry["settings"].items())
        if module == PAPERS:
            group = papers
        elif module in (DEFAULT, BAR, TOLD, TUNED):
            group = ours
        else:
            group = baselines if entry["in_paper"] else others
        group[entry["label"]] = about + (f" Settings: {settings}." if settings else "")
    return {role: group for role, group in found.items() if group}


def unfinished(results: Results) -> pd.DataFrame:
    """A row for each method, experiment and way in which some of its runs gave no answer. Failures come first."""
    runs = results.pick()
    asked = runs.groupby(["method", "study", "point"]).status.transform("size")
    lines = []
    for ending, words in ENDINGS.items():
        ended = runs.assign(asked=asked)[runs.status == ending]
        for (method, study, point), own in ended.groupby(["method", "study", "point"], sort=False):
            sizes = ", ".join(map(str, sorted(set(own.d))))
            share = f"{len(own)} of {own.asked.iloc[0]}"
            lines.append((results.label(str(method)), results.title(str(study), str(point)), sizes, share, words))
    return pd.DataFrame(lines, columns=["Method", "Experiment", "d", "Runs", "Ending"])


def left_out(results: Results) -> dict[str, list[str]]:
    """By reason: the experiments and the methods that have no run."""
    config = results.config
    studies, ran = results.studies(), results.methods(results.runs)
    idle = {study: results.title(study) for study in config["experiment"] if study not in studies}
    papers = {PAPERS: "CONTINENT"} | BASELINES
    return {
        "Experiments whose data was not at hand (run make data)": [
            title for study, title in idle.items() if study not in config["studies"]
        ],
        "Experiments on which no method ran": [title for study, title in idle.items() if study in config["studies"]],
        "The paper's methods that were not chosen": [papers[name] for name in papers if name not in config["method"]],
        "Methods that ran on no experiment": [results.label(name) for name in config["method"] if name not in ran],
    }
