# @package _global_
# The paper's evaluation: the lists of ../config.yaml, with every method on every run.
download: true
