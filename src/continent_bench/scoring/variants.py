"""A method at its best: of the alternatives that it offers, the one with the best mean on each experiment and size.

The choice sees the truth, and the method does not. So it flatters the method, and is meant for baselines.
"""

from collections import defaultdict
from statistics import fmean

from continent_bench.running import status
from continent_bench.scoring.metrics import main_metrics
from continent_bench.scoring.rows import Record, score_run

MAIN = ""  # names the answer itself


def best_variants(runs: list[tuple[Record, Record]], is_family: bool = False) -> dict[int, str]:
    """By size, from each run's result and truth. A tie goes to the answer itself. A family has one for all sizes."""
    if is_family:
        return dict.fromkeys((truth["run"]["d"] for _, truth in runs), _best_variant(runs))
    by_size = defaultdict(list)
    for result, truth in runs:
        by_size[truth["run"]["d"]].append((result, truth))
    return {d: _best_variant(own) for d, own in by_size.items()}


def with_variant(result: Record, name: str) -> Record:
    """The result, with that alternative as its last answer."""
    if name not in _alternatives(result):
        return result
    return result | {"answers": [*result["answers"][:-1], _alternatives(result)[name]]}


def _alternatives(result: Record) -> dict[str, Record]:
    return result["answers"][-1].get("alternatives", {}) if result["status"] == status.OK else {}


def _best_variant(runs: list[tuple[Record, Record]]) -> str:
    offered = dict.fromkeys(name for result, _ in runs for name in _alternatives(result))

    def means(name: str) -> tuple[float, float]:
        """Over a few incidents, ties are common. The first three suspects settle them."""
        rows = [score_run(with_variant(result, name), truth)[0][0] for result, truth in runs]
        weights = [row["weight"] for row in rows]
        return fmean(map(_main_score, rows), weights), fmean([row.get("origin_top3") or 0.0 for row in rows], weights)

    return max([MAIN, *offered], key=means) if offered else MAIN


def _main_score(row: Record) -> float:
    return next((row[metric] for metric in main_metrics(row["d"]) if row.get(metric) is not None), 0.0)
