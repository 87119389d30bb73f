# Real episodes that the paper did not try. A seed draws the order of the episodes, and any selection.
# On a log scale, with the consensus graph of 17 edges and the reagents' targets. Raf and Mek are gaps in the seventh
# condition, whose file repeats their values from the third.
sachs:
  title: Sachs's nine conditions
  source: sachs
  sizes: [11]
  episodes: [9]
  seeds: 5
  seeds_per_job: 5
  watched_seeds: 0
# The tunnel's experiments use the 20 variables that vary in its reference run. With interventions, the truth also has
# the changed variables.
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
# They count by their published weights. Figure 1 shows pair 49, daily ozone and temperature in Switzerland. The paper
# does not say which of pairs 49 to 51 it used.
tuebingen:
  title: Tübingen pairs
  source: tuebingen
  sizes: [2]
  episodes: [1]
  seeds: 51
  seeds_per_job: 51
  watched_seeds: 0
