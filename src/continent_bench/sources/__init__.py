"""Where rows and their true graphs come from. A source is a file with a `Source`, and a line in known.py."""

from continent_bench.moved import released_names

__getattr__ = released_names(__name__)
