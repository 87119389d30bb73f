# Other people's networks and systems, for development. A seed is one data set, and 14 take them all.
categories:
  <<: &shared
    figure: families
    episodes: [1]
    rows: 2000
    seeds: 14
    seeds_per_job: 2
    watched_seeds: 0
  title: Networks of categories
  source: fitted
  dataset: categories
gaussian:
  <<: *shared
  title: Gaussian networks
  source: fitted
  dataset: gaussian
netsim:
  <<: *shared
  title: NetSim
  source: netsim
  seeds_per_job: 14
syntren:
  <<: *shared
  title: SynTReN
  source: syntren
  seeds_per_job: 7
dream4:
  <<: *shared
  title: DREAM4
  source: dream4
danube:
  <<: *shared
  title: The Danube
  source: danube
  sizes: [31]
  seeds: 1
servers:
  <<: *shared
  title: Servers
  source: servers

# The same networks in ten episodes, under the paper's selection bias and its interventions.
categories_bias:
  <<: *shared
  title: Categories, selection bias
  figure: families_bias
  source: fitted
  dataset: categories
  selection: hard
  episodes: [10]
  rows: 200
categories_interventions:
  <<: *shared
  title: Categories, interventions
  figure: families_interventions
  source: fitted
  dataset: categories
  change: interventions
  episodes: [4, 3, 3]
  rows: 200
gaussian_bias:
  <<: *shared
  title: Gaussian, selection bias
  figure: families_bias
  source: fitted
  dataset: gaussian
  selection: hard
  episodes: [10]
  rows: 200
gaussian_interventions:
  <<: *shared
  title: Gaussian, interventions
  figure: families_interventions
  source: fitted
  dataset: gaussian
  change: interventions
  episodes: [4, 3, 3]
  rows: 200

sockshop:
  title: Faults of Sock Shop
  source: sockshop
  sizes: [26]
  seeds: 14
  seeds_per_job: 7
  watched_seeds: 0
