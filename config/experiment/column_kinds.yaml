# The columns and flaws of real tables, in episodes that do not differ. `<<` brings in the keys that they share.
# In the first four, half of the variables are log-normal, have a floor or a ceiling, are Poisson, or have 2 to 5
# unordered levels. Children see only the recorded value.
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
# A product of two parents, in each effect that has several.
products:
  <<: *shared
  title: Products of parents
  products: 1.0
# Cells are missing at random. At d = 30, hardly a row is complete.
gaps:
  <<: *shared
  title: 15% gaps
  gaps: 0.15
gaps_wide:
  <<: *shared
  title: 15% gaps, d=30
  gaps: 0.15
  sizes: [30]
# They are off by 10 to 50 standard deviations.
outliers:
  <<: *shared
  title: Outliers
  outliers: 0.002
# An unrecorded cause of two variables that no edge joins.
hidden_cause:
  <<: *shared
  title: A hidden common cause
  hidden: 1
