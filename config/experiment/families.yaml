# Other people's networks and systems, for development. A seed is one data set, and 14 take them all.
# Columns are shuffled, and each number is divided by its standard deviation, as the scale often gives the order away.
# Published networks of 8 to 70 variables, which we sample. A blank row in a network's table counts as uniform.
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
# Likewise, with 8 to 46 variables.
gaussian:
  <<: *shared
  title: Gaussian networks
  source: fitted
  dataset: gaussian
# 50 to 5,000 rows of 5 to 15 variables, in order of time.
netsim:
  <<: *shared
  title: NetSim
  source: netsim
  seeds_per_job: 14
# 500 rows of 20 genes.
syntren:
  <<: *shared
  title: SynTReN
  source: syntren
  seeds_per_job: 7
# 100 rows of 100 genes.
dream4:
  <<: *shared
  title: DREAM4
  source: dream4
# 428 floods in one river basin. The truth is the flow.
danube:
  <<: *shared
  title: The Danube
  source: danube
  sizes: [31]
  seeds: 1
# 991 and 7,500 rows of 8 and 10 variables, in order of time.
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
# A category that is intervened on takes each of its usual levels equally often.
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

# Two of each fault that was injected, with about 280 rows, healthy and faulty. The variables are each service's use of
# the processor and of memory, and either of the faulty service's is right.
sockshop:
  title: Faults of Sock Shop
  source: sockshop
  sizes: [26]
  seeds: 14
  seeds_per_job: 7
  watched_seeds: 0
