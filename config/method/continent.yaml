continent:
  label: CONTINENT
  contexts: true
continent_eq3:
  module: continent
  label: CONTINENT, Eq. 3 as printed
  contexts: true
  figures: false
  settings: {selection_aware: false}
  experiments: [iid, selection_bias, interventions]
  max_runs: 8
