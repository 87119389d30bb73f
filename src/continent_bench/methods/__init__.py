"""One file per method, each with `run(episodes, seed, *, settings...)`. See docs/reference/methods.md."""
