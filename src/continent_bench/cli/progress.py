"""What the runs will cost, and how far they have come."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from continent_bench.running import costs
from continent_bench.running.files import read
from continent_bench.running.grid import Job
from continent_bench.running.plan import Plan

PAUSE_SECONDS = 10  # between two looks at the jobs


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def has_finished(plan: Plan, job: Job) -> bool:
    """Whether its output is there, and says that it was made from the present code and data."""
    try:
        results = read(plan.output(job))
    except FileNotFoundError:  # Snakemake may delete it at any moment, to make it again
        return False
    wanted = [list(plan.stamp(job.point, job.method, run.seed)) for run in plan.runs_of(job)]
    return [result.get("stamp") for result in results] == wanted


def estimate(plan: Plan, jobs: Sequence[Job], is_forced: bool = False) -> str:
    """Of the jobs that are yet to run."""
    if is_forced:
        return f"The forced jobs run again. Besides those: {estimate(plan, jobs)}"
    if not jobs:
        return "No method needs to run."
    times = {job: costs.seconds(plan, job) for job in jobs}
    by_method: Counter[str] = Counter()
    for job, seconds in times.items():
        by_method[job.method] += round(seconds or 0)
    unknown = list(dict.fromkeys(job.method for job, seconds in times.items() if seconds is None))
    text = f"{_count(plan, jobs):,} runs to make"
    if by_method.total():
        dearest = ", ".join(f"{name} {duration(seconds)}" for name, seconds in by_method.most_common(3) if seconds)
        text += f", in about {duration(by_method.total())} of CPU time ({dearest})"
    return f"{text}." + (f" The cost of {', '.join(unknown)} has not been measured." if unknown else "")


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 100 * 60 else f"{seconds / 3600:.1f} h"


@contextmanager
def showing_progress(plan: Plan, jobs: Sequence[Job]) -> Iterator[None]:
    ended = threading.Event()
    watcher = threading.Thread(target=_watch, args=(plan, jobs, ended), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()


def _watch(plan: Plan, jobs: Sequence[Job], ended: threading.Event) -> None:
    """The time that is left follows from the pace so far, so it holds for this machine and its cores."""
    start = time.monotonic()
    work = {job: costs.seconds(plan, job) or costs.START_SECONDS for job in jobs}
    waiting = list(jobs)
    while waiting and not ended.wait(PAUSE_SECONDS):
        before, waiting = waiting, [job for job in waiting if not has_finished(plan, job)]
        if len(waiting) == len(before):
            continue
        left = sum(work[job] for job in waiting)
        pace = (time.monotonic() - start) / (sum(work.values()) - left)
        outlook = f"about {duration(left * pace)} to go" if waiting else "scoring and drawing"
        say(f"{_count(plan, jobs) - _count(plan, waiting):,} of {_count(plan, jobs):,} runs made; {outlook}.")


def _count(plan: Plan, jobs: Sequence[Job]) -> int:
    return sum(len(plan.runs_of(job)) for job in jobs)
