"""One file per mechanism, with `draw(rng) -> Function`. They are loaded by name, and never imported from outside."""
