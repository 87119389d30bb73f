"""The metrics job: score every run of a batch."""

import json
import sys
from pathlib import Path

from continent.storage.atomic import write_atomically
from continent_bench.running import status
from continent_bench.scoring.rows import Record, score_run


def main(study: str, method: str, graphs: str, truth: str, output: str) -> None:
    results = json.loads(Path(graphs).read_text())
    truths = json.loads(Path(truth).read_text())
    job = {"study": study, "method": method}
    runs: list[Record] = []
    steps: list[Record] = []
    for result, known in zip(results, truths, strict=True):
        if result["status"] == status.NOT_ASKED_FOR:
            continue
        run_rows, step_rows = score_run(result, known)
        runs += [job | row for row in run_rows]
        steps += [job | row for row in step_rows]
    write_atomically(Path(output), json.dumps({"runs": runs, "steps": steps}).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
