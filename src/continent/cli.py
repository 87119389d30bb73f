"""The `continent` command."""

import argparse
from collections.abc import Sequence
from importlib.metadata import entry_points


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="continent", description="Causal discovery for data that arrives in episodes."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for plugin in entry_points(
        group="continent.commands"
    ):  # the benchmark adds its own, so the library need not know it
        plugin.load()(commands)
    options = parser.parse_args(arguments)
    return options.run(options)
