# @package _global_
# The paper's evaluation, and our harder streams, the time series, the incidents, the real data and the other rivals.
# A method has all runs of a figure or none, so its `experiments` name whole figures.
download: true
added_max_d: 100 # on the 999 genes, most methods would just run into the timeout
experiments:
  - iid
  - selection_bias
  - interventions
  - mechanism_change
  - authors_iid
  - authors_selection_bias
  - reged5
  - reged15
  - soft_selection
  - mechanism_change_selection
  - scale_free
  - sachs
  - chamber
  - chamber_interventions
  - chamber_all
  - tuebingen
  - reged999
  - delays
  - breaks
  - rivers
  - pump
  # Each of these is a figure's stem, and stands for the experiments in that figure.
  - stream_kinds
  - column_kinds
  - sweeps
  - real_tables
  - mixed_networks
  - root_causes
methods:
  [continent_plus, continent_pooled, continent, globe, ges, resit, jci_pc, lingam, globe_pooled, ges_pooled,
   resit_pooled, topic, cam, dagma, boss, flop, cdnod, cdnod_kernel, gnies, linc, continent_eq3, sort_variance,
   sort_r2, empty, pcmci, var_lingam, ruptures, ruptures_columns, changeforest, dowhy, own_shift]
method:
  globe: {everywhere: true}
  ges: {everywhere: true}
  resit: {everywhere: true}
  jci_pc: {everywhere: true}
  lingam: {everywhere: true}
  globe_pooled: {rival: true}
  ges_pooled: {rival: true}
  topic: {rival: true}
  cam: {rival: true}
  boss: {rival: true}
  flop: {rival: true}
  cdnod: {rival: true}
  # These take seconds a run, so they keep to the harder streams and the real data.
  resit_pooled: &pooled
    rival: true
    experiments:
      [reged5, reged15, sachs, chamber, chamber_interventions, chamber_all, tuebingen, reged999, stream_kinds,
       column_kinds, sweeps, real_tables, mixed_networks]
  dagma: *pooled
  # These use the episodes, and take up to a minute or two a run.
  cdnod_kernel: &slow
    rival: true
    experiments: [stream_kinds, reged5, reged15, sachs]
  gnies: *slow
  linc: *slow
