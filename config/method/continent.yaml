continent:
  label: CONTINENT
  contexts: true
  in_paper: true
  limit_d: 100 # as for GLOBE, its learner
continent_eq3:
  module: continent
  label: CONTINENT, Eq. 3 as printed
  contexts: true
  figures: false
  settings: {selection_aware: false}
  experiments: [iid, selection_bias, interventions]
  limit_d: 100
