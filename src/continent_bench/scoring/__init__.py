"""Graphs against the truth: the metrics, the rows that they make, and runs.csv."""
