"""How the runs of a command have ended."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence

from continent_bench.cli.progress import has_finished
from continent_bench.running import status
from continent_bench.running.files import Record, by_seed, run_name
from continent_bench.running.grid import Job
from continent_bench.running.plan import Plan
from continent_bench.streams.batches import seed_range


def results_of(plan: Plan, jobs: Sequence[Job]) -> list[Record]:
    """Of these jobs alone. Whatever an earlier command has left in the folder has no part in it."""
    by_file = defaultdict(list)
    for job in jobs:
        if job not in plan.to_run(job.point, job.method):
            by_file[plan.published.graphs(job.point, job.method)].append(job)
        elif has_finished(plan, job):
            by_file[plan.output(job)].append(job)
    results = []
    for file, own in by_file.items():
        stored = by_seed([file])
        for point, method, seeds in own:
            for record in (record for seed in seed_range(seeds) for record in stored[seed]):
                name = run_name(method, point, record["run"])
                results.append({"name": name, "status": record["status"], "reason": record.get("reason")})
    return results


def summary(plan: Plan, results: list[Record], has_report: bool) -> str:
    """Each error is named once for each method, with the command that replays the first run that raised it."""
    total = Counter(result["status"] for result in results)
    failed = [result for result in results if result["status"] in status.FAILURES]
    lines = [f"{total.total() - total[status.NOT_ASKED_FOR]} runs, {len(failed)} failed."]
    if has_report:
        lines[0] += f" Open {plan.out / 'report.html'}"
    if total[status.UNSUPPORTED]:
        lines.append(f"In {total[status.UNSUPPORTED]} of the runs, the method cannot take the data.")
    if total[status.SKIPPED]:
        lines.append(f"{total[status.SKIPPED]} of the runs are skipped, as they pass a limit of size in the config.")
    alike = defaultdict(list)
    for result in failed:
        method = result["name"].partition("/")[0]
        alike[method, result["reason"] or result["status"]].append(result["name"])
    for (method, reason), names in alike.items():
        lines.append(f"  {method}, in {len(names)} {'run' if len(names) == 1 else 'runs'}: {reason}")
        lines.append(f"    {shlex.join(['continent', 'replay', str(plan.out), names[0]])}")
    if failed:
        lines.append(f"They are all in runs.csv, and logged in {plan.out}/logs/methods. --retry-failed reruns them.")
    return "\n".join(lines)
