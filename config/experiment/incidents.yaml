# Healthy rows and one incident each. Only the methods whose `tasks` hold suspects run on them.
# The columns are shuffled, and the rows are not. The keys of the grid apply, with `rows` for the healthy rows, and so
# do `gaps` and `outliers`. In the incident's 20 rows one variable's mechanism departs, and the seeds take turns:
# - An offset adds 2 or 3 standard deviations of its noise, either way.
# - A gain multiplies the sum of the parents' terms by 0 or 2, in a variable that has some.
# - A scale multiplies the noise by 3.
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
# Under low traffic, 589 healthy rows, five minutes apart: the average latency of the services that have at least half
# of their values. An incident has 5 rows, often with a gap in each. In the first and the last, the labelled origin may
# still or again be healthy.
petshop:
  <<: *root_causes
  title: Outages of a web shop
  source: petshop
  sizes: [34]
  seeds: 14
  seeds_per_job: 7
# 500 healthy rows and all 480 of one fault: 22 measurements and 11 valves, without the 19 slowly sampled columns. The
# files label no column. The origin is any column in which the fault shows first, counted from 1. This list is no part
# of the published data, and the other faults are left out.
# - Faults 4, 11 and 14, a step, noise or a sticking valve in the reactor's cooling water: 51, 9, 21.
# - Fault 5, a step in the condenser's cooling water: 52, 22.
# - Fault 6, feed A is lost: 1, 44.
# - Fault 7, the pressure of feed C falls: 4, 45.
chemical_plant:
  <<: *root_causes
  title: Faults of a chemical plant
  source: plant
  sizes: [33]
  seeds: 6
  seeds_per_job: 6
