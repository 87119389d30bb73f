# @package _global_
download: true
methods:
  [continent_plus, continent_pooled, continent, globe, globe_pooled, ges, ges_pooled, resit, resit_pooled, jci_pc,
   lingam, boss, gnies, linc, cdnod, cdnod_kernel, topic, continent_eq3, sort_variance, sort_r2, empty]
# The slow methods run on a subset. `max_runs` is per experiment and d: method.resit.max_runs=null lifts it.
method:
  resit: {max_runs: 8}
  resit_pooled: {max_runs: 8}
  gnies:
    max_seeds: 2
    max_d: 12
    experiments: [selection_bias, interventions, stream_kinds, reged5, sachs, wine, bikes]
  linc:
    max_seeds: 1
    max_d: 12
    experiments: [selection_bias, interventions, stream_kinds, reged5, sachs]
  cdnod:
    max_runs: 8
    experiments:
      [iid, selection_bias, interventions, authors_selection_bias, reged5, reged15, sachs, stream_kinds, bikes]
  cdnod_kernel:
    max_runs: 4
    experiments: [selection_bias, reged5]
  topic:
    max_runs: 4
    experiments: [selection_bias, authors_selection_bias, reged15, sachs]
