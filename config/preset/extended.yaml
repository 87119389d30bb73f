# @package _global_
# The paper's evaluation, and our harder streams, the time series, the incidents, the real data and the other rivals.
# A method has all runs of a figure or none, so its `experiments` and `seeds_in` name whole figures.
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
  - families
  - families_bias
  - families_interventions
  - sockshop
  - blind_families
  - blind_families_bias
  - blind_families_interventions
  - blind_sockshop
methods:
  [continent_plus, continent_pooled, continent, globe, ges, resit, jci_pc, lingam, globe_pooled, ges_pooled,
   resit_pooled, topic, cam, dagma, boss, flop, cdnod, cdnod_kernel, gnies, linc, continent_eq3, sort_variance,
   sort_r2, empty, pcmci, var_lingam, ruptures, ruptures_columns, changeforest, dowhy, own_shift,
   flop_ranks, flop_bagged, direct_lingam, tabu, gies, ut_igsp, continent_targets]
method:
  # The paper's baselines keep out of the families. On the harder streams they are far behind, and have half the seeds.
  globe: &papers
    everywhere: true
    seeds_in: &few
      stream_kinds: 3
      <<: &no_families
        {families: 0, families_bias: 0, families_interventions: 0, blind_families: 0, blind_families_bias: 0,
         blind_families_interventions: 0}
  ges: *papers
  resit: *papers
  lingam: *papers
  jci_pc: *papers
  globe_pooled: {rival: true}
  topic: {rival: true}
  cam: {rival: true}
  flop: {rival: true}
  boss: {rival: true, seeds_in: *no_families} # FLOP does its job, faster
  ges_pooled: {rival: true, seeds_in: *few}
  cdnod: {rival: true, seeds_in: *few}
  # These take seconds a run, so they keep to the harder streams and the real data.
  resit_pooled: &pooled
    rival: true
    seeds_in: {stream_kinds: 3}
    experiments:
      [reged5, reged15, sachs, chamber, chamber_interventions, chamber_all, tuebingen, reged999, stream_kinds,
       column_kinds, sweeps, real_tables, mixed_networks]
  dagma: *pooled
  # These use the episodes, and take up to a minute or two a run.
  cdnod_kernel: {rival: true, seeds_in: {stream_kinds: 3}, experiments: [stream_kinds, reged5, reged15, sachs]}
  gnies: {rival: true, seeds_in: {stream_kinds: 3}, experiments: [stream_kinds, reged5, reged15, sachs, interventions]}
  linc: {rival: true, experiments: [stream_kinds, reged5, reged15, sachs, interventions, mechanism_change]}
  # These are made for the kinds of data in the families.
  flop_ranks: &families
    rival: true
    experiments:
      [families, families_bias, families_interventions, blind_families, blind_families_bias,
       blind_families_interventions, sachs]
  flop_bagged: *families
  direct_lingam: *families
  tabu:
    rival: true
    experiments:
      [families, families_bias, families_interventions, blind_families, blind_families_bias,
       blind_families_interventions, sachs, mixed_networks]
  gies: &targets
    rival: true
    experiments: &with_targets
      [families_interventions, blind_families_interventions, interventions, sachs, chamber_interventions]
  ut_igsp: *targets
  continent_targets: {experiments: *with_targets}
