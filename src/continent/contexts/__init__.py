"""The tests and gains that decide which episodes belong together: the paper's, and ours."""
