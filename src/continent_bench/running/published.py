"""The runs that a snapshot holds. cli/snapshot.py writes these files, and docs/reference/workflow.md describes them."""

from pathlib import Path
from typing import Any

from continent_bench.running.store import read_packed
from continent_bench.settings.errors import require

INDEX = "index.json.gz"


class Published:
    """By point and method, the index has stamps (`method`, `seeds`, `scores`), and the seeds that `failed`."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder or Path()
        self.index: dict[str, dict[str, Any]] = {}
        if folder:
            require((folder / INDEX).is_file(), "from", f"a snapshot with stored runs and an {INDEX}", str(folder))
            self.index = read_packed(folder / INDEX)

    def entry(self, point: str, method: str) -> dict[str, Any] | None:
        return self.index.get(point, {}).get(method)

    def graphs(self, point: str, method: str) -> Path:
        return graphs_file(self.folder, point, method)

    def truth(self, point: str) -> Path:
        return truth_file(self.folder, point)


def graphs_file(snapshot: Path, point: str, method: str) -> Path:
    return snapshot / "graphs" / method / f"{point}.json.gz"


def truth_file(snapshot: Path, point: str) -> Path:
    return snapshot / "truth" / f"{point}.json.gz"
