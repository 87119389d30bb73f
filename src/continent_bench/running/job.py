"""The method job: TERMS SECONDS MEGABYTES EPISODES GRAPHS [COMMAND...]

It runs one method on each stream of a batch, and records its graphs or how it failed.
"""

import gc
import hashlib
import json
import os
import shlex
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from continent_bench.running import external, origin, status
from continent_bench.running.files import Record, read, unfinished_file, write
from continent_bench.running.harness import answers, complete_rows, load, whole_episodes
from continent_bench.running.isolation import Outcome, isolated, last_line
from continent_bench.running.sketches import are_alike, sketch
from continent_bench.streams.archive import Given, read_stamps, read_streams


@dataclass(frozen=True)
class Terms:
    """On what terms a job runs its method. `orders.terms` fills them in."""

    file: str
    labels: list[Record]  # for each run: its `name`, its identity as a `run`, and its `stamp`
    settings: dict[str, Any] = field(default_factory=dict)
    gaps: bool = False  # the method takes them
    told: list[str] = field(default_factory=list)  # the fields of `Given` that it asks for
    max_d: int | None = None
    limit_d: int | None = None
    limit_episodes: int | None = None
    folders: list[str] = field(default_factory=list)  # where those of its files lie that are the user's
    published: str = ""  # a file of runs that may be reused, if their rows are the same


@dataclass(frozen=True)
class Method:
    """A Python file, or else a rule's command. It is loaded only if a run needs it."""

    terms: Terms
    command: Sequence[str] = ()

    @cached_property
    def run(self) -> Callable[..., Any]:
        if self.command:
            return partial(external.run, list(self.command))
        gc.disable()  # collecting garbage during a large import, or among its objects afterwards, costs seconds a job
        try:
            return load(self.terms.file)
        finally:
            gc.freeze()
            gc.enable()

    @cached_property
    def scripts(self) -> list[str]:
        """Hashes of the command's files. A rule may name them in ways that its stamp cannot follow."""
        return [hashlib.sha256(file.read_bytes()).hexdigest() for file in map(Path, self.command) if file.is_file()]

    def settings(self, label: Record, given: Given) -> dict[str, Any]:
        *_, is_watched = label["stamp"]
        unwatched = {} if is_watched else {"every_episode": False}
        return self.terms.settings | unwatched | {fact: getattr(given, fact) for fact in self.terms.told}

    def answers(self, label: Record, given: Given) -> list[Record]:
        """A method that takes no gaps gets the complete rows, and no episode that lacks a whole column."""
        if self.terms.gaps:
            return answers(partial(self.run, **self.settings(label, given)), given.episodes, given.held_out)
        kept = whole_episodes(given.episodes)
        given = given._replace(targets=given.targets and [given.targets[k] for k in kept])
        episodes = [complete_rows(given.episodes[k]) for k in kept]
        run = partial(self.run, **self.settings(label, given))
        records = answers(run, episodes, list(map(complete_rows, given.held_out)))
        return records if len(kept) == len(given.episodes) else [record | {"kept": kept} for record in records]


def main(terms: Terms, timeout: float, memory_mb: float, episodes: str, output: Path, command: list[str]) -> None:
    """A job that was cut short goes on from the runs that it had made."""
    if set(read_stamps(episodes)) != {data for _, data, _ in (label["stamp"] for label in terms.labels)}:
        sys.exit(f"error: {episodes} is from other settings, which Snakemake has no record of; --forcerun episodes")
    method, unfinished = Method(terms, command), unfinished_file(output)
    earlier = [run for run in read(unfinished) if run["scripts"] == method.scripts] if unfinished.exists() else []
    published = [run for run in read(terms.published) if run["status"] == status.OK] if terms.published else []
    results: list[Record] = []
    for label, given in zip(terms.labels, read_streams(episodes), strict=True):
        print(f"{label['name']}:", flush=True)
        data = sketch(given)
        known = [run for run in earlier if run["stamp"] == label["stamp"]] + published
        result = next((run for run in known if "data" in run and are_alike(run["data"], data)), None)
        result = result or _result(method, label, given, timeout, memory_mb)
        print(f"{result['status']} after {result['seconds']} s.", result.get("reason", ""), flush=True)
        if result["status"] == status.ERROR:
            print(f"To see it fail: continent replay {shlex.quote(str(output.parents[3]))} {label['name']}")
        results.append(result | label | {"data": data, "command": command, "scripts": method.scripts})
        write(unfinished, results + earlier)
    write(output, results)
    unfinished.unlink()


def _result(method: Method, label: Record, given: Given, timeout: float, memory_mb: float) -> Record:
    outcome = _refusal(method, given) or isolated(partial(method.answers, label, given), timeout, memory_mb)
    result = {"status": outcome.status, "seconds": outcome.seconds, "answers": outcome.value, "reason": outcome.reason}
    commits = {"commit": origin.commit(), "method_commit": origin.commits_of(*method.terms.folders)}
    return result | commits | {"processor": origin.processor()}


def _refusal(method: Method, given: Given) -> Outcome | None:
    """Why the run cannot even start."""
    terms, d = method.terms, given.episodes[0].shape[1]
    if terms.max_d and d > terms.max_d:
        return Outcome(status.NOT_ASKED_FOR, 0)
    sizes = {"variables": (d, terms.limit_d), "episodes": (len(given.episodes), terms.limit_episodes)}
    for unit, (size, limit) in sizes.items():
        if limit and size > limit:
            return Outcome(status.SKIPPED, 0, reason=f"the config allows it at most {limit} {unit}")
    try:
        _ = method.run  # here, so that every run's process inherits it
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        return Outcome(status.ERROR, 0, reason=last_line(error))
    return None


if __name__ == "__main__":
    terms, timeout, memory_mb, episodes, output, *command = sys.argv[1:]
    main(Terms(**json.loads(terms)), float(timeout), float(memory_mb), episodes, Path(output), command)
    sys.stdout.flush()
    os._exit(0)  # unloading the baselines' libraries would take another second
