"""The metrics job: score every run of one method at one point. ORDER OUTPUT --graphs FILE... --truth FILE..."""

import json
from argparse import ArgumentParser
from pathlib import Path

from continent_bench.running import status
from continent_bench.running.files import Record, records, run_name, write
from continent_bench.scoring.rows import score_run
from continent_bench.scoring.variants import best_variants, with_variant


def score(
    columns: Record,
    results: list[Record],
    truths: list[Record],
    folder: str = "",
    plugin_folder: str = "",
    is_family: bool = False,
) -> dict[str, list[Record]]:
    """The rows of runs.csv and of steps.csv. Each begins with the given `columns`. `folder` names the point."""
    paired = zip(results, truths, strict=True)
    asked = [(result, truth) for result, truth in paired if result["status"] != status.NOT_ASKED_FOR]
    variants = best_variants(asked, is_family)
    runs: list[Record] = []
    steps: list[Record] = []
    for result, truth in asked:
        variant = variants[truth["run"]["d"]]
        run_rows, step_rows = score_run(with_variant(result, variant), truth, plugin_folder)
        origin = {key: result.get(key) for key in ("reason", "commit", "method_commit", "processor")}
        origin |= {"variant": variant, "run": run_name(columns["method"], folder, truth["run"])}
        runs += [columns | row | origin for row in run_rows]
        steps += [columns | row for row in step_rows]
    return {"runs": runs, "steps": steps}


if __name__ == "__main__":
    parser = ArgumentParser()
    parser.add_argument("order", type=json.loads)
    parser.add_argument("output", type=Path)
    parser.add_argument("--graphs", nargs="+")
    parser.add_argument("--truth", nargs="+")
    given = parser.parse_args()
    order = given.order
    results, truths = (records(files, order["seeds"]) for files in (given.graphs, given.truth))
    write(
        given.output,
        score(order["columns"], results, truths, order["folder"], order["plugin_folder"], order["is_family"]),
    )
