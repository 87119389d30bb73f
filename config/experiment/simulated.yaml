# An answer after every episode costs the default a fit of all rows so far. So only Figures 4 and 5 ask for it.
iid:
  title: i.i.d. episodes
  figure: appendix_iid
  watched_seeds: 0
selection_bias:
  title: Selection bias
  figure: fig2_selection_bias
  selection: hard
interventions:
  title: Unknown interventions
  figure: fig3_interventions
  change: interventions
  episodes: [4, 3, 3]
  held_out: 2
mechanism_change:
  title: Mechanism changes
  change: networks
  episodes: [3, 3, 3]
  watched_seeds: 0
  held_out: 2
soft_selection:
  title: Soft selection
  selection: soft
  watched_seeds: 0
scale_free:
  title: Scale-free graphs, under selection bias
  graph: scale_free
  selection: hard
  sizes: [15]
  seeds: 3
  watched_seeds: 0
mechanism_change_selection:
  title: Mechanism changes with selection
  change: networks
  selection: hard
  episodes: [3, 3, 3]
  watched_seeds: 0
