"""One file per metric, each with `score(case)`. See docs/reference/metrics.md."""
