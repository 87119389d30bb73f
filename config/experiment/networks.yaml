# Samples from networks with categories. A seed draws the rows, and deals them into episodes.
insurance:
  <<: &shared
    figure: mixed_networks
    source: networks
    episodes: [5]
    rows: 1000
    watched_seeds: 0
  title: Insurance
  dataset: insurance
  seeds: 3
  seeds_per_job: 3
clgaussian:
  <<: *shared
  title: Mixed Gaussian network
  dataset: clgaussian.test
  seeds: 1
  seeds_per_job: 1
