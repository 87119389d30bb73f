# @package _global_
download: true
methods:
  [continent_plus, continent, globe, globe_pooled, ges, resit, jci_pc, lingam, cdnod, cdnod_kernel, topic,
   continent_eq3, sort_variance, sort_r2, empty]
# The slow methods run on a subset. `max_runs` is per experiment and d: method.resit.max_runs=null lifts it.
method:
  resit: {max_runs: 8}
  cdnod:
    max_runs: 8
    experiments: [iid, selection_bias, interventions, authors_selection_bias, reged5, reged15, sachs]
  cdnod_kernel:
    max_runs: 4
    experiments: [selection_bias, reged5]
  topic:
    max_runs: 4
    experiments: [selection_bias, authors_selection_bias, reged15, sachs]
