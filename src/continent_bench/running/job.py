"""The method job: run one method on each stream of a batch, and record its graphs or how it failed."""

import gc
import hashlib
import json
import os
import runpy
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from continent.storage.atomic import write_atomically
from continent_bench.running import external, origin, status
from continent_bench.running.harness import answers, complete_rows
from continent_bench.running.isolation import Outcome, isolated
from continent_bench.running.store import Record, Store
from continent_bench.streams.archive import Given, read_streams

COMMAND = "--"  # in place of a Python file: the rest of the arguments are a command


@dataclass(frozen=True)
class Terms:
    """On what terms a job runs its method. `orders.terms` fills them in."""

    timeout: float
    memory_mb: float
    max_d: int | None = None
    limit_d: int | None = None
    limit_episodes: int | None = None
    code: str = ""  # the method's fingerprint
    gaps: bool = False  # the method takes them
    categorical: bool = False  # it wants to be told which columns are
    task: str = ""  # the experiment's, if it wants to be told
    unwatched: list[int] = field(default_factory=list)  # the runs in which it need not answer after every episode
    method_stamp: str = ""  # with a stamp for each run, it goes into the output, which so says what it was made from
    stamps: list[str] = field(default_factory=list)
    store: str = ""
    published: str = ""
    retry: bool = False
    trusted: bool = False  # its published runs count, whatever code made them


class Method:
    """A Python file, or "--" and a command. It is loaded only if a run needs it."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.file, *self.command = arguments

    @cached_property
    def run(self) -> Callable[..., Any] | None:
        """None if it cannot be loaded. Then the log says why."""
        if self.file == COMMAND:
            return partial(external.run, self.command)
        gc.disable()  # collecting garbage during a large import, or among its objects afterwards, costs seconds a job
        try:
            return runpy.run_path(self.file)["run"]
        except (Exception, SystemExit):
            traceback.print_exc()
            return None
        finally:
            gc.freeze()
            gc.enable()

    @cached_property
    def scripts(self) -> list[str]:
        """Hashes of the command's files, which a rule may name in ways that its fingerprint cannot follow."""
        files = [Path(part) for part in self.command if "environments" not in Path(part).parts]
        return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file()]


def main(settings: str, limits: str, episodes_file: str, output: str, *method: str) -> None:
    terms = Terms(**json.loads(limits))
    store = Store(_path(terms.store), _path(terms.published), terms.retry, terms.trusted)
    loaded = Method(method)
    results = []
    for number, given in enumerate(read_streams(episodes_file)):
        own = json.loads(settings)
        if number in terms.unwatched:
            own["every_episode"] = False
        if terms.categorical:
            own["categorical"] = given.categorical
        if terms.task:
            own["task"] = terms.task
        print(f"run {number}:", flush=True)
        results.append(_result(loaded, own, given, terms, store))
    for result, stamp in zip(results, terms.stamps):
        result |= {"stamp": stamp, "method_stamp": terms.method_stamp}
    write_atomically(Path(output), json.dumps(results).encode())


def _result(method: Method, settings: dict[str, Any], given: Given, terms: Terms, store: Store) -> Record:
    d = given.episodes[0].shape[1]
    if terms.max_d and d > terms.max_d:
        return {"status": status.NOT_ASKED_FOR}
    sizes = {"variables": (d, terms.limit_d), "episodes": (len(given.episodes), terms.limit_episodes)}
    for unit, (size, limit) in sizes.items():
        if limit and size > limit:
            print(f"unsupported: it takes at most {limit} {unit}")
            return _stamped(Outcome(status.UNSUPPORTED, seconds=0))

    decisive = json.dumps([terms.code, method.scripts, settings, terms.gaps], sort_keys=True)
    key = hashlib.sha256(decisive.encode()).hexdigest()[:16]
    if record := store.find(key, given):
        print(f"{record['status']}, in a stored run of {record['commit']}")
        return record
    if method.run is None:  # it may only lack a package, so this result is not kept
        return _stamped(Outcome(status.ERROR, seconds=0))

    run = partial(method.run, **settings)
    outcome = isolated(partial(_answers, run, given, terms.gaps), terms.timeout, terms.memory_mb)
    print(f"{outcome.status} after {outcome.seconds} s", flush=True)
    return store.keep(key, given, _stamped(outcome))


def _answers(run: Callable[..., Any], given: Given, takes_gaps: bool) -> list[Record]:
    if takes_gaps:
        return answers(run, given.episodes, given.held_out)
    return answers(run, list(map(complete_rows, given.episodes)), list(map(complete_rows, given.held_out)))


def _stamped(outcome: Outcome) -> Record:
    result = {"status": outcome.status, "seconds": outcome.seconds, "answers": outcome.value}
    return result | {"commit": origin.commit(), "processor": origin.processor()}


def _path(given: str) -> Path | None:
    return Path(given) if given else None


if __name__ == "__main__":
    main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)  # unloading the baselines' libraries would take another second
