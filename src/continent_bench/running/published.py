"""The runs that a snapshot holds. cli/snapshot.py writes these files, and docs/reference/workflow.md describes them."""

from pathlib import Path
from typing import Any

from continent_bench.running.files import read
from continent_bench.settings.errors import require

INDEX = "index.json.gz"
TABLES = ("runs.csv", "steps.csv.gz")


class Published:
    """By point and method, the index has the stamps of the `seeds`, those that `failed`, and a hash of the `scores`."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder or Path()
        self.index: dict[str, dict[str, Any]] = {}
        if folder:
            require((folder / INDEX).is_file(), "from", f"a snapshot with stored runs and an {INDEX}", str(folder))
            self.index = read(folder / INDEX)

    def entry(self, point: str, method: str) -> dict[str, Any]:
        return self.index.get(point, {}).get(method, {"seeds": {}, "failed": []})

    def is_of_format_1(self, point: str, method: str) -> bool:
        """As 0.3.0 wrote it. Its stamps are hashes of syntax trees, which say nothing of today's files."""
        return "method" in self.entry(point, method)

    def graphs(self, point: str, method: str) -> Path:
        return graphs_file(self.folder, point, method)

    def truth(self, point: str) -> Path:
        return truth_file(self.folder, point)

    def tables(self) -> list[str]:
        return [str(self.folder / name) for name in TABLES]


def graphs_file(snapshot: Path, point: str, method: str) -> Path:
    return snapshot / "graphs" / method / f"{point}.json.gz"


def truth_file(snapshot: Path, point: str) -> Path:
    return snapshot / "truth" / f"{point}.json.gz"
