"""What `continent reproduce` says: what the runs will cost, how far they have come, and how they ended."""

import json
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from continent_bench.running import costs, orders, status
from continent_bench.running.plan import Job, Plan
from continent_bench.scoring.collect import MANIFEST
from continent_bench.scoring.job import records

PAUSE_SECONDS = 10  # between two looks at the jobs


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def estimate(plan: Plan, jobs: Sequence[Job]) -> str:
    """Of the jobs that are yet to run."""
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
        before, waiting = waiting, [job for job in waiting if not plan.has_finished(job)]
        if len(waiting) == len(before):
            continue
        left = sum(work[job] for job in waiting)
        pace = (time.monotonic() - start) / (sum(work.values()) - left)
        outlook = f"about {duration(left * pace)} to go" if waiting else "scoring and drawing"
        say(f"{_count(plan, jobs) - _count(plan, waiting):,} of {_count(plan, jobs):,} runs made; {outlook}.")


def _count(plan: Plan, jobs: Sequence[Job]) -> int:
    return sum(len(plan.runs_of(job)) for job in jobs)


def summary(plan: Plan, jobs: Sequence[Job]) -> str:
    """Of these jobs' own results. Whatever an earlier command has left in the folder has no part in it."""
    endings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for job in jobs:
        if plan.is_published(job) or plan.has_finished(job):
            graphs, _ = plan.files_of(job)
            endings[job.method, job.point].update(record["status"] for record in records(graphs, job.seeds))
    total = sum(endings.values(), Counter())
    failed = sum(total[ending] for ending in status.FAILURES)
    lines = [f"{total.total() - total[status.NOT_ASKED_FOR]} runs, {failed} failed."]
    if _report_is_current(plan):
        lines[0] += f" Open {plan.out / 'report.html'}"
    if total[status.UNSUPPORTED]:
        lines.append(f"In {total[status.UNSUPPORTED]} of the runs, the method cannot take the data.")
    for (method, point), own in endings.items():
        if failures := ", ".join(f"{own[ending]} {ending}" for ending in status.FAILURES if own[ending]):
            lines.append(f"  {failures}: {plan.out}/logs/methods/{method}/{point}/")
    if failed:
        lines.append("--retry-failed runs them again.")
    return "\n".join(lines)


def _report_is_current(plan: Plan) -> bool:
    report, manifest = plan.out / "report.html", plan.out / MANIFEST
    if not (report.exists() and manifest.exists()) or report.stat().st_mtime < manifest.stat().st_mtime:
        return False
    shown = {(own["point"], own["method"]): own["stamps"] for own in json.loads(manifest.read_text())["sources"]}
    return shown == {pair: orders.stamps(plan, *pair) for pair in plan.pairs()}
