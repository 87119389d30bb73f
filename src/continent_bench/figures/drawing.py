"""From a target's name to its files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from continent_bench.figures import accuracy, contexts, cost, over_time, ozone, replication, tables
from continent_bench.figures.catalogue import Kind, Target, possible_targets
from continent_bench.figures.results import Results
from continent_bench.figures.style import Plate, blank

PAINTERS: dict[Kind, Callable[[Target, Results], Iterator[Plate]]] = {
    **dict.fromkeys(accuracy.KINDS, accuracy.plates_of),
    **dict.fromkeys(over_time.COLUMNS, over_time.plates_of),
    Kind.RECOVERY: contexts.plates_of,
    Kind.COST: cost.plates_of,
}


def draw(name: str, results: Results, folder: Path) -> None:
    """Write one target's files. Runs that it does not need may be there or not: they change nothing."""
    known = {target.name: target for target in possible_targets(results.config)}
    if name not in known:
        raise ValueError(f"there is no target {name!r}; expected one of {', '.join(known)}")
    target = known[name]
    results = results.only(target.needs)
    for file in target.files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
    for plate in _plates(target, results):
        plate.save(folder / "figures", results.config["note"])
    for stem in target.tables:
        table = tables.MAKERS[stem](results) if stem in tables.MAKERS else replication.table(stem, results)
        table.save(folder / "tables")


def _plates(target: Target, results: Results) -> Iterator[Plate]:
    if target.kind is Kind.OZONE:
        yield Plate(target.figures[0], ozone.draw(), target.caption)
    elif results.runs.empty:
        yield from (Plate(stem, blank("No method ran on this data."), target.caption) for stem in target.figures)
    elif target.figures:
        yield from PAINTERS[target.kind](target, results)
