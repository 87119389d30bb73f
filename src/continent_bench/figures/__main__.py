"""Draw everything from a results folder: python -m continent_bench.figures FOLDER"""

import sys
from pathlib import Path

from continent_bench.figures import accuracy, over_time, ozone, report, tables
from continent_bench.figures.results import Results


def draw_all(folder: Path) -> None:
    results = Results.read(folder)
    plates = [*ozone.plates(), *accuracy.plates(results), *over_time.plates(results)]
    summaries = list(tables.tables(results))
    for name in ("figures", "tables"):
        (folder / name).mkdir(exist_ok=True)
    for plate in plates:
        plate.save(folder / "figures", results.config["note"])
    for table in summaries:
        table.save(folder / "tables")
    (folder / "report.html").write_text(report.render(results, plates, summaries, folder / "figures"), encoding="utf-8")


if __name__ == "__main__":
    draw_all(Path(sys.argv[1]))
