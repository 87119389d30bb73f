"""The method job: run one method on each stream of a batch, and record its graphs or how it failed."""

import gc
import json
import os
import runpy
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from continent.storage.atomic import write_atomically
from continent_bench.running import external, status
from continent_bench.running.harness import answers
from continent_bench.running.isolation import Outcome, isolated
from continent_bench.streams.archive import streams


def main(settings: str, limits: str, episodes_file: str, output: str, *method: str) -> None:
    """The method is a Python file, or "--" and a command."""
    gc.disable()  # collecting garbage during a large import, or among its objects afterwards, costs seconds a job
    run = _load(method, settings)
    gc.freeze()
    gc.enable()

    limit = json.loads(limits)
    results: list[dict[str, Any]] = []
    for number, (episodes, held_out) in enumerate(streams(episodes_file)):
        d = episodes[0].shape[1]
        if limit["max_d"] and d > limit["max_d"]:
            results.append({"status": status.NOT_ASKED_FOR})
            continue
        if run is None:
            outcome = Outcome(status.ERROR, seconds=0)
        else:
            call = partial(answers, run, episodes, held_out)
            outcome = isolated(call, limit["timeout"], limit["memory_mb"])
        print(f"run {number}: {outcome.status} after {outcome.seconds} s", flush=True)
        results.append({"status": outcome.status, "seconds": outcome.seconds, "answers": outcome.value})
    write_atomically(Path(output), json.dumps(results).encode())


def _load(method: Sequence[str], settings: str) -> Callable[..., Any] | None:
    """The method with its settings, or None if it cannot be loaded. Then the log says why."""
    try:
        first, *command = method
        run = partial(external.run, command) if first == "--" else runpy.run_path(first)["run"]
        return partial(run, **json.loads(settings))
    except (Exception, SystemExit):
        traceback.print_exc()
        return None


if __name__ == "__main__":
    main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)  # unloading the baselines' libraries would take another second
