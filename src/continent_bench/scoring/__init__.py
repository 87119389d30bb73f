"""Graphs against the truth: the metrics, the rows that they make, and runs.csv."""

from continent_bench.moved import released_names

__getattr__ = released_names(__name__)
