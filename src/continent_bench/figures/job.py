"""The job that draws one target, or the report: python -m continent_bench.figures.job NAME FOLDER

For a target, it reads the config from the first line of its input, and a metrics file's path from each further line.
The report reads no input.
"""

import json
import sys
from pathlib import Path

from continent_bench.figures import report
from continent_bench.figures.catalogue import REPORT
from continent_bench.figures.drawing import draw
from continent_bench.figures.results import Results
from continent_bench.scoring import collect


def main(name: str, folder: str) -> None:
    if name == REPORT:
        report.write(Path(folder))
        return
    record, *paths = sys.stdin.read().splitlines()
    config = json.loads(record)
    runs, steps = collect.tables(paths, config)
    draw(name, Results(runs, steps, config), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
