"""What runs cost, from those that were measured, and how much time a cluster job should therefore ask for."""

import csv
import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from statistics import fmean
from typing import NamedTuple

from continent_bench.running.grid import Grid, Job
from continent_bench.settings.paths import ROOT
from continent_bench.settings.schema import Experiment
from continent_bench.streams.batches import seed_range

FILE = ROOT / "workflow/costs.csv"
START_SECONDS = 2.0  # for a job to start and to import its method
GROWTH_WITH_D = 2  # the power: most methods look at all pairs of variables

SHORT_MINUTES = 5  # the cluster profile puts three short jobs into one, which then asks for 15 minutes
LEAST_MINUTES = 15  # of a job that runs alone; queues seldom treat shorter ones any better
MARGIN = 4  # over the estimate, for a slower processor and for harder streams
MORE_PER_ATTEMPT = 4


class Cost(NamedTuple):
    """A line of costs.csv: the mean CPU time of a method's runs at one point and size."""

    method: str
    point: str
    source: str
    d: int
    episodes: int
    rows: int  # of each episode, as the design gives them
    seconds: float


@cache
def measured() -> dict[str, list[Cost]]:
    """By method."""
    costs = defaultdict(list)
    _, *lines = csv.reader(FILE.read_text().splitlines())
    for method, point, source, d, episodes, rows, seconds in lines:
        costs[method].append(Cost(method, point, source, int(d), int(episodes), int(rows), float(seconds)))
    return dict(costs)


@cache
def seconds(plan: Grid, job: Job) -> float | None:
    """The CPU time that the job should take, or None if its method was never measured."""
    method = plan.config.method[job.method]
    known = next((name for name in (job.method, method.swept_from, method.module) if name in measured()), None)
    if known is None:
        return None
    design = plan.points[job.point].design
    largest = min(method.max_d or math.inf, method.limit_d or math.inf)
    sizes = [run.d for seed in seed_range(job.seeds) for run in plan.runs[job.point][seed] if run.d <= largest]
    return START_SECONDS + sum(_run_seconds(wanted(known, job.point, design, d)) for d in sizes)


def wanted(method: str, point: str, design: Experiment, d: int) -> Cost:
    """A line that has yet to get its time."""
    return Cost(method, point, design.source, d, sum(design.episodes), design.rows, 0.0)


@cache
def _run_seconds(run: Cost) -> float:
    """From the measurements that are most like it, scaled to its size."""

    def distance(cost: Cost) -> float:
        ratios = (run.d / cost.d) ** GROWTH_WITH_D, run.episodes / cost.episodes, run.rows / cost.rows
        return sum(abs(math.log(ratio)) for ratio in ratios) + (run.source != cost.source) + (run.point != cost.point)

    def scaled(cost: Cost) -> float:
        more_rows = run.episodes * run.rows / (cost.episodes * cost.rows)
        return cost.seconds * more_rows * (run.d / cost.d) ** GROWTH_WITH_D

    costs = measured()[run.method]
    least = min(map(distance, costs))
    return fmean(scaled(cost) for cost in costs if distance(cost) == least)


def is_short(plan: Grid, job: Job) -> bool:
    """Short jobs share a cluster job. One of unknown length does not, as it might need many attempts."""
    estimate = seconds(plan, job)
    return estimate is not None and MARGIN * estimate <= 60 * SHORT_MINUTES


def minutes(plan: Grid, job: Job, attempt: int = 1) -> int:
    """A job that runs out of time keeps its finished runs, and its next attempt goes on from there."""
    needed = math.ceil(MARGIN * (seconds(plan, job) or 0) / 60)
    return on_attempt(SHORT_MINUTES if is_short(plan, job) else max(needed, LEAST_MINUTES), attempt)


def growing(first_minutes: int) -> Callable[..., int]:
    """A rule's `runtime`."""
    return lambda wildcards, attempt: on_attempt(first_minutes, attempt)


def on_attempt(first_minutes: int, attempt: int) -> int:
    return first_minutes * MORE_PER_ATTEMPT ** (attempt - 1)
