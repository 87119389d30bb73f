"""The tests and gains that decide which episodes belong together: the paper's in paper.py, ours in comparison.py."""
