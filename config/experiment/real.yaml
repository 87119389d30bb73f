# Real episodes that the paper did not try. A seed draws the order of the episodes, and any selection.
sachs:
  title: Sachs's nine conditions
  source: sachs
  sizes: [11]
  episodes: [9]
  seeds: 5
  seeds_per_job: 5
  watched_seeds: 0
chamber:
  title: Light tunnel, reference run under selection bias
  source: chamber
  sizes: [20]
  selection: hard
  seeds: 5
  watched_seeds: 0
chamber_interventions:
  title: Light tunnel, with its interventions
  source: chamber
  sizes: [20]
  change: interventions
  seeds: 1
  watched_seeds: 0
chamber_all:
  title: Light tunnel, all 59 runs
  source: chamber_all
  sizes: [20]
  episodes: [59]
  rows: 1000
  seeds: 1
  watched_seeds: 0
# A seed is one pair; 51 seeds take them all.
tuebingen:
  title: Tübingen pairs
  source: tuebingen
  sizes: [2]
  episodes: [1]
  seeds: 51
  seeds_per_job: 51
  watched_seeds: 0
