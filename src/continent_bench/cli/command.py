"""The `continent reproduce` command. It imports the benchmark's dependencies only when it runs."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any


def register(commands: Any) -> None:
    summary = "regenerate the paper's figures and tables"
    parser = commands.add_parser("reproduce", help=summary, description=summary.capitalize())
    parser.add_argument(
        "overrides", nargs="*", metavar="HYDRA_OVERRIDE", help="such as seeds=3 or 'methods=[continent,ges]'"
    )
    parser.add_argument(
        "--preset", default="", help="quick (the default), paper, extended or mini; with --from, the snapshot's"
    )
    parser.add_argument(
        "--from", dest="snapshot", default="", metavar="DIR", help="take every run that this snapshot holds from there"
    )
    parser.add_argument(
        "--trust", default="", metavar="A,B", help="take these methods' published runs although their code has changed"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the results go (default: results/PRESET)")
    parser.add_argument("--config", default="", metavar="FILE", help="a YAML file of settings, above the preset's")
    parser.add_argument(
        "--profile", default="local", help="local (the default), slurm, or a Snakemake profile's folder"
    )
    parser.add_argument("--retry-failed", action="store_true", help="run the failed runs again")
    parser.add_argument("--cores", type=int, help="how many cores to use (default: all)")
    parser.add_argument("--snakemake", default="", metavar="OPTIONS", help="passed on, such as --snakemake=--dry-run")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    try:
        from continent_bench.cli.reproduce import reproduce
        from continent_bench.settings.errors import ConfigError
        from continent_bench.sources.downloads import DataError
    except ModuleNotFoundError as error:
        print(f"error: {error.name} is not installed; `reproduce` needs this package's extra [bench]", file=sys.stderr)
        return 2
    cores = ["--cores", str(options.cores)] if options.cores else []
    snakemake = [*cores, *shlex.split(options.snakemake)]
    request = {
        "preset": options.preset,
        "overrides": options.overrides,
        "file": options.config,
        "base": str(Path.cwd()),
        "snapshot": options.snapshot,
        "trusted": [name for name in options.trust.split(",") if name],
    }
    try:
        return reproduce(request, options.out, options.profile, options.retry_failed, snakemake)
    except (ConfigError, DataError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
