# Figures 4 and 5 follow every run of selection_bias and interventions on its way. Of the others, two seeds are watched.
iid:
  title: i.i.d. episodes
  figure: appendix_iid
  watched_seeds: 2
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
  watched_seeds: 2
  held_out: 2
soft_selection:
  title: Soft selection
  selection: soft
  watched_seeds: 2
mechanism_change_selection:
  title: Mechanism changes with selection
  change: networks
  selection: hard
  episodes: [3, 3, 3]
  watched_seeds: 2
