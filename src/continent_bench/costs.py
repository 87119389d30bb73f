"""Renew workflow/costs.csv from a snapshot's runs: python -m continent_bench.costs SNAPSHOT"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from continent_bench.running import status
from continent_bench.running.config import load_config
from continent_bench.running.costs import FILE, Cost, measured, wanted
from continent_bench.running.files import read
from continent_bench.running.plan import Plan

PRESET = "extended"  # it has every experiment and method


def renewed(plan: Plan) -> list[Cost]:
    """A line for which the snapshot has no run stays as it is."""
    times = defaultdict(list)
    for point, own in plan.points.items():
        for name in plan.published.index.get(point, {}):
            for record in read(plan.published.graphs(point, name)):
                if record["status"] in (status.OK, status.TIMEOUT):
                    times[wanted(name, point, own.design, record["run"]["d"])].append(record["seconds"])
    lines = {cost._replace(seconds=0.0): cost.seconds for costs in measured().values() for cost in costs}
    lines |= {line: round(fmean(seconds), 2) for line, seconds in times.items()}
    return sorted(line._replace(seconds=seconds) for line, seconds in lines.items())


if __name__ == "__main__":
    costs = renewed(Plan(load_config(PRESET), published=Path(sys.argv[1])))
    with FILE.open("w") as file:
        csv.writer(file, lineterminator="\n").writerows([Cost._fields, *costs])
