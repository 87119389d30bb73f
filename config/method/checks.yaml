# If one of these scores well, the data gives its causal order away.
sort_variance: &check
  module: sortnregress
  label: Sort by variance
  figures: false
  experiments: [iid, selection_bias, interventions, authors_iid]
  limit_d: 300 # its lasso needs more rows than variables
  settings: {by: variance}
sort_r2:
  <<: *check
  label: Sort by R²
  settings: {by: r2}
empty:
  <<: *check
  label: Empty graph
  limit_d: null
  settings: {by: nothing}
