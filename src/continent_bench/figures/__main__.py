"""Draw everything from a results folder: python -m continent_bench.figures FOLDER"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from continent_bench.figures import report
from continent_bench.figures.catalogue import targets
from continent_bench.figures.drawing import draw
from continent_bench.figures.results import Results
from continent_bench.sources.downloads import OZONE, locate


def draw_all(folder: Path) -> None:
    results = Results.read(folder)
    workers = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)  # Snakemake sets it to the job's threads
    with ProcessPoolExecutor(workers) as pool:
        # Results do not hold the ozone data. Without it, a Figure 1 that is already in the folder stays.
        wanted = targets(results.config | {"ozone": results.config["ozone"] and locate(OZONE)}, results.pairs())
        jobs = [pool.submit(draw, target.name, results.only(target.needs), folder) for target in wanted]
        for job in jobs:
            job.result()
    report.write(folder)


if __name__ == "__main__":
    draw_all(Path(sys.argv[1]))
