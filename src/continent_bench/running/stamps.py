"""What decides a run: its method and its data, each as a hash of code and settings."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from continent_bench.running.code import Code, code_of, code_of_rule, digest
from continent_bench.running.points import PRESENTATION
from continent_bench.settings import plugins
from continent_bench.settings.paths import PACKAGE
from continent_bench.settings.schema import Experiment, Method
from continent_bench.sources.known import plugin_files, source_of


class Stamp(NamedTuple):
    """Each stored run has one, and so has each planned run. The run is out of date if they differ."""

    method: str
    data: str
    is_watched: bool  # it gives a full answer after every episode


def method_code(file: Path) -> Code:
    harness = code_of(PACKAGE / "running/harness.py")
    if file.suffix == ".smk":
        return code_of_rule(file) | code_of(PACKAGE / "running/external.py") | harness
    return code_of(file) | harness


def data_code(design: Experiment) -> Code:
    """With the user's own files of data."""
    own_files = frozenset(map(Path, source_of(design).own_files(design)))
    return code_of(PACKAGE / "streams/make.py", *plugin_files(design)) | Code(own_files)


def metrics_code(plugin_folder: str) -> Code:
    return code_of(PACKAGE / "scoring/job.py", *plugins.files("metrics", plugin_folder).values())


def method_settings(method: Method) -> list[object]:
    """The limits on time and memory have no part in it: raising one reruns nothing."""
    return [method.module, method.settings, method.gaps, method.max_d, method.limit_d, method.limit_episodes]


def data_settings(design: Experiment) -> dict[str, object]:
    return {key: value for key, value in asdict(design).items() if key not in PRESENTATION}


def combined(*parts: object) -> str:
    return digest(json.dumps(parts, sort_keys=True).encode())
