"""Draw everything from a results folder: python -m continent_bench.figures FOLDER"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from continent_bench.figures import ozone, report
from continent_bench.figures.catalogue import Kind, targets
from continent_bench.figures.drawing import draw
from continent_bench.figures.results import Results


def draw_all(folder: Path) -> None:
    results = Results.read(folder)
    workers = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)  # Snakemake sets it to the job's threads
    with ProcessPoolExecutor(workers) as pool:
        wanted = [target for target in targets(results.config, results.pairs()) if target.kind is not Kind.OZONE]
        jobs = [pool.submit(draw, target.name, results.only(target.needs), folder) for target in wanted]
        for job in jobs:
            job.result()
    # The ozone data may be missing here, whatever the run had. A released config does not say.
    if results.config.get("ozone", True):
        (folder / "figures").mkdir(exist_ok=True)
        for plate in ozone.plates(folder / "figures"):
            plate.save(folder / "figures", results.config["note"])
    report.write(folder)


if __name__ == "__main__":
    draw_all(Path(sys.argv[1]))
