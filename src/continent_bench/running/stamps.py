"""What decides each job's result, as short hashes. Snakemake reruns a job when its stamp changes."""

import json
from dataclasses import asdict
from pathlib import Path

from continent_bench.running.fingerprints import code, digest, fingerprint, method_fingerprint
from continent_bench.running.points import PRESENTATION
from continent_bench.settings import plugins
from continent_bench.settings.schema import EPISODIC, SUSPECTS, Experiment, Method
from continent_bench.sources.downloads import catalogue
from continent_bench.sources.known import plugin_files, source_of


def data_job(design: Experiment) -> str:
    """The module in streams/ that makes its data."""
    return {EPISODIC: "job", SUSPECTS: "incidents"}.get(design.task, "series")


def data_stamp(design: Experiment, public_files: list[str]) -> str:
    """The settings, the code that makes the streams, and the files that it reads."""
    settings = {key: value for key, value in asdict(design).items() if key not in PRESENTATION}
    own_code = [code(f"streams/{data_job(design)}.py"), *map(fingerprint, plugin_files(design))]
    own_data = [digest(Path(file).read_bytes()) for file in source_of(design).own_files(design)]
    checksums = [catalogue()[name].checksum for name in public_files]
    return combined(settings, own_code, own_data, checksums)


def method_stamp(method: Method, file: Path) -> str:
    """The limits on time and memory have no part in it: raising one reruns nothing."""
    reach = [method.gaps, method.max_d, method.limit_d, method.limit_episodes]
    return combined(method_fingerprint(file), method.settings, reach)


def metrics_stamp(plugin_folder: str) -> str:
    files = plugins.files("metrics", plugin_folder)
    return combined(code("scoring/job.py"), {name: fingerprint(file) for name, file in files.items()})


def combined(*parts: object) -> str:
    return digest(json.dumps(parts, sort_keys=True).encode())
