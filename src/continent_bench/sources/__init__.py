"""Where rows and their true graphs come from. A source is a file in origins/, and a mechanism one in functions/."""

from continent_bench.moved import released_names

__getattr__ = released_names(__name__)
