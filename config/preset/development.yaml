# @package _global_
# Our default on other people's data, beside the rivals that a snapshot holds: make develop
download: true
experiments: [families, families_bias, families_interventions, sockshop]
methods:
  [continent_plus, topic, cam, flop, flop_ranks, flop_bagged, direct_lingam, tabu, gies, ut_igsp, dowhy, own_shift,
   continent_targets]
method:
  gies: {experiments: [families_interventions]}
  continent_targets: {experiments: [families_interventions]}
  ut_igsp: {experiments: [families_interventions]}
