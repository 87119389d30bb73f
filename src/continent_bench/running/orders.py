"""What each job is told, as JSON for its command line."""

import json
import os
from dataclasses import asdict
from typing import Any

from continent_bench.running.fingerprints import method_fingerprint
from continent_bench.running.plan import Job, Plan

LIMITS = ("timeout", "memory_mb", "max_d", "limit_d", "limit_episodes", "gaps")


def design(plan: Plan, point: str) -> str:
    return json.dumps(asdict(plan.points[point].design))


def terms(plan: Plan, point: str, name: str, seeds: str) -> str:
    """The fields of `job.Terms`."""
    batch = plan.runs_of(Job(point, name, seeds))
    fields: dict[str, Any] = {key: getattr(plan.config.method[name], key) for key in LIMITS}
    fields["code"] = method_fingerprint(plan.method_file(name))
    fields["categorical"] = plan.has_setting(name, "categorical")
    fields["task"] = plan.points[point].design.task if plan.has_setting(name, "task") else ""
    fields["unwatched"] = [k for k, run in enumerate(batch) if not plan.is_watched(point, name, run.seed)]
    fields["method_stamp"] = plan.method_stamp(name)
    fields["stamps"] = [plan.stamp(point, name, run.seed) for run in batch]
    fields["store"] = str(plan.out / "store" / name / point)
    fields["retry"] = plan.retry
    fields["trusted"] = name in plan.trusted
    if plan.published.entry(point, name):
        fields["published"] = str(plan.published.graphs(point, name))
    return json.dumps(fields)


def stamps(plan: Plan, point: str, name: str) -> dict[str, Any]:
    """As a snapshot's index holds them."""
    return {
        "method": plan.method_stamp(name),
        "seeds": plan.stamps(point, name),
        "scores": plan.scores_stamp(point, name),
    }


def scoring(plan: Plan, point: str, name: str) -> str:
    """For the metrics job."""
    order = {"columns": plan.columns(point, name), "parts": plan.parts(point, name)}
    return json.dumps(order | {"plugin_folder": plan.config.plugin_folder, "source": source(plan, point, name)})


def source(plan: Plan, point: str, name: str) -> dict[str, Any]:
    """For the manifest: where the runs lie, by paths that start at the results folder."""
    out = plan.out.resolve()
    parts = [
        [seeds, *(os.path.relpath(os.path.realpath(file), out) for file in files)]
        for seeds, *files in plan.parts(point, name)
    ]
    return {"point": point, "method": name, "parts": parts, "stamps": stamps(plan, point, name)}
