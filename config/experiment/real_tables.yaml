# Real tables with no true graph, but with tiers. `<<` brings in the keys that they share.
airfoil:
  <<: &shared
    figure: real_tables
    source: tables
    episodes: [1]
    seeds: 1
    seeds_per_job: 1
    watched_seeds: 0
  title: Airfoil noise
  dataset: airfoil-self-noise
auto_mpg:
  <<: *shared
  title: Fuel use of cars
  dataset: auto-mpg
diabetes:
  <<: *shared
  title: Diabetes
  dataset: pima-diabetes
students:
  <<: *shared
  title: Students' grades
  dataset: student-performance
wine:
  <<: *shared
  title: Wine quality
  dataset: wine-quality
  episodes: [2]
watches:
  <<: *shared
  title: Fitness watches
  dataset: apple-watch-fitbit
bikes:
  <<: *shared
  title: Bikes by month
  source: bikes
  sizes: [7]
  episodes: [24]
