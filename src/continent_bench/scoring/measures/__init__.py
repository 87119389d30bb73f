"""One file per metric, each with `score(case)`. See docs/metrics.md."""
