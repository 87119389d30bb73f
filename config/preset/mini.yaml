# @package _global_
# The smallest grid that reaches every rule, for the tests.
note: "Miniature grid: for testing only"
experiments: [selection_bias, interventions]
methods: [continent, ges]
seeds: 1
sizes: [4]
noises: [uniform]
rows: 100
