"""Which tables a grid has, and their titles. It imports nothing heavy, as the workflow's plan is made from it."""

from typing import Any

from continent_bench.settings.schema import SERIES_TASKS, SUSPECTS

BAR = "continent_pooled"  # the default with the episodes ignored: what knowing them must improve on
TOLD = "continent_targets"  # the default, told the targets: it is shown beside GIES and UT-IGSP, and is no rival
FAMILIES = "families"  # a table, and a word in the stems of its experiments' figures

REPLICATION_TABLES = (
    *("scoreboard", "paper_leads", "default_leads", "stream_leads", "column_leads", "sweep_leads", "series_leads"),
    *("real_data", "sampled_data", "firm_edges", "losses", "published_table1", "published_continent"),
    *("published_baselines", "aggregates", "pooling", "eq3_as_printed", "sorting_checks", "same_runs", "coverage"),
)
TABLE_TITLES = {
    "table1_held_out": "Table 1. Held-out episodes",
    "published_table1": "The published Table 1 beside its replication",
    "comparison": "Methods by data sets",
    "families": "Other people's networks and systems",
    "scoreboard": "Wins, ties and losses",
    "paper_leads": "CONTINENT against the paper's baselines",
    "published_continent": "CONTINENT's published scores beside their replication",
    "published_baselines": "The baselines' published scores beside their replication",
    "aggregates": "Union, majority and best model",
    "pooling": "Against GLOBE on the pooled rows",
    "eq3_as_printed": "The selection-aware merge against Eq. 3 as printed",
    "sorting_checks": "What sorting alone gives away",
    "same_runs": "The paper's methods on the same runs",
    "default_leads": "Leads on the paper's kinds of stream",
    "stream_leads": "Leads by kind of stream",
    "column_leads": "Leads by kind of column",
    "sweep_leads": "Leads along the sweeps",
    "series_leads": "Leads on time series",
    "root_cause_leads": "Leads on root causes",
    "real_data": "Leads on measured data",
    "sampled_data": "Leads on samples from other people's models",
    "losses": "Where another method is ahead",
    "firm_edges": "How often a firm edge is right",
    "series": "Scores on time series",
    "root_causes": "Scores on root causes",
    "against_pooled": "Every method against the default on the pooled rows",
    "leads": "Every lead",
    "summary": "The main scores of every method",
    "metrics": "The further scores of every method",
    "coverage": "Runs by method and experiment",
}


def is_of_families(design: dict[str, Any]) -> bool:
    return FAMILIES in design["figure"].split("_")


def table_stems(config: dict[str, Any]) -> tuple[str, ...]:
    """Of the tables that need every run."""
    tasks = {config["experiment"][study].get("task") for study in config["studies"]}
    stems = ["comparison", "summary", "metrics", "leads"]
    if any(is_of_families(config["experiment"][study]) for study in config["studies"]):
        stems.append(FAMILIES)
    if BAR in config["method"]:
        stems.append("against_pooled")
    if tasks.intersection(SERIES_TASKS):
        stems.append("series")
    if SUSPECTS in tasks:
        stems += ["root_causes", "root_cause_leads"]
    return (*stems, *REPLICATION_TABLES)
