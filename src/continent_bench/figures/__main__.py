"""Draw everything from a results folder: python -m continent_bench.figures FOLDER"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from continent_bench.figures import accuracy, contexts, cost, over_time, ozone, replication, report, tables
from continent_bench.figures.results import Results
from continent_bench.figures.style import Plate


def draw_all(folder: Path) -> None:
    results = Results.read(folder)
    plates = [plate for kind in (accuracy, over_time, contexts, cost) for plate in kind.plates(results)]
    plates += ozone.plates(folder / "figures")
    summaries = [*tables.tables(results), *replication.tables(results)]
    for name in ("figures", "tables"):
        (folder / name).mkdir(exist_ok=True)
    workers = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)  # Snakemake sets it to the job's threads
    with ProcessPoolExecutor(workers) as pool:
        list(pool.map(Plate.save, plates, repeat(folder / "figures"), repeat(results.config["note"])))
    for table in summaries:
        table.save(folder / "tables")
    (folder / "report.html").write_text(report.render(results, plates, summaries, folder / "figures"), encoding="utf-8")


if __name__ == "__main__":
    draw_all(Path(sys.argv[1]))
