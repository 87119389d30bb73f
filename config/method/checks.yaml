# If one of these scores well, the data gives its causal order away.
sort_variance: &check
  module: sortnregress
  label: Sort by variance
  figures: false
  experiments: [iid, selection_bias, interventions, authors_iid]
  settings: {by: variance}
sort_r2:
  <<: *check
  label: Sort by R²
  settings: {by: r2}
empty:
  <<: *check
  label: Empty graph
  settings: {by: nothing}
