"""One file per source, with `SOURCE`. They are loaded by name, and never imported from outside."""
