# The columns and flaws of real tables, in episodes that do not differ. `<<` brings in the keys that they share.
skewed:
  <<: &shared
    figure: column_kinds
    sizes: [10]
    mechanisms: [mild, osc]
    noises: [gaussian]
    episodes: [5]
    rows: 400
    seeds: 4
    seeds_per_job: 4
    watched_seeds: 0
  title: Skewed
  columns: [skewed]
capped:
  <<: *shared
  title: Capped
  columns: [capped]
counted:
  <<: *shared
  title: Counted
  columns: [counted]
categorical:
  <<: *shared
  title: Categorical
  columns: [categorical]
products:
  <<: *shared
  title: Products of parents
  products: 1.0
gaps:
  <<: *shared
  title: 15% gaps
  gaps: 0.15
gaps_wide:
  <<: *shared
  title: 15% gaps, d=30
  gaps: 0.15
  sizes: [30]
outliers:
  <<: *shared
  title: Outliers
  outliers: 0.002
hidden_cause:
  <<: *shared
  title: A hidden common cause
  hidden: 1
