"""What each rule tells its job, as JSON. These are the rules' params, so a job runs again when its own change."""

import json
import os
from dataclasses import asdict
from typing import Any

from continent_bench.running import stamps
from continent_bench.running.files import run_name
from continent_bench.running.grid import Job
from continent_bench.running.plan import Plan
from continent_bench.settings import plugins
from continent_bench.settings.paths import LIBRARY, PACKAGE, ROOT
from continent_bench.sources.downloads import OZONE, locate


def design(plan: Plan, point: str, seeds: str) -> str:
    """For the rows and the episodes. It has no key that only says how they are shown."""
    own = plan.points[point].design
    settings = stamps.data_settings(own) | {"plugin_folder": own.plugin_folder, "task": own.task}
    return json.dumps({"settings": settings, "seeds": seeds, "stamps": plan.data_stamps(point, seeds)})


def terms(plan: Plan, point: str, name: str, seeds: str) -> str:
    """For a method: the fields of `job.Terms`."""
    job, method = Job(point, name, seeds), plan.config.method[name]
    task = {"task": plan.points[point].design.task} if plan.has_setting(name, "task") else {}
    ours = (LIBRARY, PACKAGE, ROOT / "workflow")
    foreign = [file for file in plan.method_code(name).files if not any(map(file.is_relative_to, ours))]
    labels = [
        {"name": run_name(name, point, asdict(run)), "run": asdict(run), "stamp": plan.stamp(point, name, run.seed)}
        for run in plan.runs_of(job)
    ]
    fields = {
        "file": str(plan.method_file(name)),
        "settings": method.settings | task,
        "labels": labels,
        "told": [fact for fact in ("categorical", "targets") if plan.has_setting(name, fact)],
        "folders": sorted({str(file.parent) for file in foreign}),
        "published": str(plan.published.graphs(point, name)) if plan.may_reuse(job) else "",
    }
    limits = {key: getattr(method, key) for key in ("gaps", "max_d", "limit_d", "limit_episodes")}
    return json.dumps(fields | limits, sort_keys=True)


def scoring(plan: Plan, point: str, name: str) -> str:
    """For the metrics. The `columns` are the cells that all of this pair's rows share."""
    own = plan.points[point]
    swept = {f"settings.{key}": value for key, [value] in plan.config.method[name].sweep.items()}
    columns = own.values | {"study": own.study, "point": own.label, "method": name} | swept
    order = {"columns": columns, "folder": point, "is_family": own.design.is_family, "seeds": plan.seeds(point, name)}
    return json.dumps(order | {"plugin_folder": plan.config.plugin_folder, "stamp": plan.scores_stamp(point, name)})


def config(plan: Plan) -> str:
    """config.json. `points` has the methods with results, by study and point."""
    every = asdict(plan.config)
    keys = ("note", "focus", "lead_metric", "draw_metrics", "experiment", "method", "method_folder")
    points: dict[str, dict[str, list[str]]] = {}
    for point, name in plan.pairs:
        own = plan.points[point]
        points.setdefault(own.study, {}).setdefault(own.label, []).append(name)
    derived = {
        "lower_is_better": plugins.marked("metrics", "LOWER_IS_BETTER", plan.config.plugin_folder),
        "metrics": plugins.descriptions("metrics", plan.config.plugin_folder),
        "ozone": bool(locate(OZONE)),
        "studies": list(points),
        "points": points,
    }
    return json.dumps({key: every[key] for key in keys} | derived, indent=1)


def manifest(plan: Plan, request: dict[str, Any]) -> str:
    """manifest.json: the stamps of all runs, and where they lie, by paths that start at the results folder."""
    out = os.path.realpath(plan.out)

    def source(point: str, name: str) -> dict[str, Any]:
        files = {"graphs": plan.graphs(point, name), "truth": plan.truths(point, name)}
        paths = {key: [os.path.relpath(os.path.realpath(file), out) for file in own] for key, own in files.items()}
        seeds = {seed: plan.stamp(point, name, seed) for seed in plan.seeds(point, name)}
        return {"point": point, "method": name, "seeds": seeds, "scores": plan.scores_stamp(point, name)} | paths

    return json.dumps({"request": request, "sources": [source(*pair) for pair in plan.pairs]})
