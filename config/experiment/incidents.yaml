# Healthy rows and one incident each. Only the methods whose `tasks` hold suspects run on them.
incidents:
  <<: &root_causes
    figure: root_causes
    watched_seeds: 0
  title: Simulated incidents
  source: incidents
  sizes: [10]
  mechanisms: [linear, mild, osc]
  noises: [gaussian, uniform]
  rows: 1000
  seeds: 6
  seeds_per_job: 3
# A seed is one incident; these take them all.
petshop:
  <<: *root_causes
  title: Outages of a web shop
  source: petshop
  sizes: [34]
  seeds: 14
  seeds_per_job: 7
chemical_plant:
  <<: *root_causes
  title: Faults of a chemical plant
  source: plant
  sizes: [33]
  seeds: 6
  seeds_per_job: 6
