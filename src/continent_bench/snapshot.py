"""Publish a finished run: python -m continent_bench.snapshot [--runs-only] RESULTS SNAPSHOT [PAGE...]"""

import sys
from argparse import ArgumentParser
from pathlib import Path

from continent_bench.cli.snapshot import keep_runs, publish
from continent_bench.settings.errors import ConfigError

if __name__ == "__main__":
    parser = ArgumentParser(description="Publish a finished run.")
    parser.add_argument("results", type=Path)
    parser.add_argument("snapshot", type=Path)
    parser.add_argument("pages", type=Path, nargs="*", help="Markdown pages whose tables are renewed")
    parser.add_argument("--runs-only", action="store_true", help="add its runs to the snapshot's, and change no more")
    options = parser.parse_args()
    try:
        if options.runs_only:
            keep_runs(options.results, options.snapshot)
        else:
            publish(options.results, options.snapshot, *options.pages)
    except ConfigError as error:
        sys.exit(f"error: {error}")
