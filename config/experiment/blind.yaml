# The third of families.yaml that is set aside. Only `extended` has these. Change no method with them in view.
blind_categories:
  <<: &shared
    figure: blind_families
    set_aside: true
    episodes: [1]
    rows: 2000
    seeds: 14
    seeds_per_job: 2
    watched_seeds: 0
  title: Networks of categories, set aside
  source: fitted
  dataset: categories
blind_gaussian:
  <<: *shared
  title: Gaussian networks, set aside
  source: fitted
  dataset: gaussian
blind_netsim:
  <<: *shared
  title: NetSim, set aside
  source: netsim
  seeds_per_job: 14
blind_syntren:
  <<: *shared
  title: SynTReN, set aside
  source: syntren
  seeds_per_job: 7

# The same networks in ten episodes, under the paper's selection bias and its interventions.
blind_categories_bias:
  <<: *shared
  title: Categories, selection bias, set aside
  figure: blind_families_bias
  source: fitted
  dataset: categories
  selection: hard
  episodes: [10]
  rows: 200
blind_categories_interventions:
  <<: *shared
  title: Categories, interventions, set aside
  figure: blind_families_interventions
  source: fitted
  dataset: categories
  change: interventions
  episodes: [4, 3, 3]
  rows: 200
blind_gaussian_bias:
  <<: *shared
  title: Gaussian, selection bias, set aside
  figure: blind_families_bias
  source: fitted
  dataset: gaussian
  selection: hard
  episodes: [10]
  rows: 200
blind_gaussian_interventions:
  <<: *shared
  title: Gaussian, interventions, set aside
  figure: blind_families_interventions
  source: fitted
  dataset: gaussian
  change: interventions
  episodes: [4, 3, 3]
  rows: 200

blind_sockshop:
  title: Faults of Sock Shop, set aside
  set_aside: true
  source: sockshop
  sizes: [26]
  seeds: 14
  seeds_per_job: 7
  watched_seeds: 0
