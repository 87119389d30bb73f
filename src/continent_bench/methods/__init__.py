"""One file per method, each with `run(episodes, seed, *, settings...)`. See docs/methods.md."""
