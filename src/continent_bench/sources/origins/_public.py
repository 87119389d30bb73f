"""What the sources of public data share."""

from continent_bench.settings.schema import Experiment
from continent_bench.sources.downloads import catalogue
from continent_bench.sources.source import Run, Source


class PublicSource(Source):
    folder: str  # in downloads.toml; by default a run reads all that lies there

    def public_files(self, design: Experiment, run: Run) -> list[str]:
        return [name for name in catalogue() if name.startswith(f"{self.folder}/")]
