# Real episodes that the paper did not try. A seed draws the order of the episodes, and any selection.
sachs:
  title: Sachs's nine conditions
  source: sachs
  sizes: [11]
  episodes: [9]
  seeds: 5
  seeds_per_job: 5
chamber:
  title: Light tunnel, reference run under selection bias
  source: chamber
  sizes: [20]
  selection: hard
  seeds: 5
chamber_interventions:
  title: Light tunnel, with its interventions
  source: chamber
  sizes: [20]
  change: interventions
  seeds: 1
