# Real tables with no true graph, but with tiers. `<<` brings in the keys that they share.
# The tiers are the collection's judgement, and no edge should run against them.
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
# An impossible zero is a gap.
diabetes:
  <<: *shared
  title: Diabetes
  dataset: pima-diabetes
students:
  <<: *shared
  title: Students' grades
  dataset: student-performance
# The episodes are red and white.
wine:
  <<: *shared
  title: Wine quality
  dataset: wine-quality
  episodes: [2]
watches:
  <<: *shared
  title: Fitness watches
  dataset: apple-watch-fitbit
# The months come in order. The tiers are ours: the calendar, the weather and the rentals.
bikes:
  <<: *shared
  title: Bikes by month
  source: bikes
  sizes: [7]
  episodes: [24]
