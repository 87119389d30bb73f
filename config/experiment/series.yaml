# One table each, in order of time. Only the methods whose `tasks` hold delays or breaks run on them.
# In both simulations, a variable is 0.3 to 0.7 times its own last value, plus a term for each parent, plus noise about
# as large as one term. Every variable has variance 1 until something breaks. A system that drifts, or still remembers
# its start after 100 rows, is drawn again. The keys of the grid apply, and so do `gaps` and `outliers`. Those that cut
# episodes or shape other systems are refused. The columns are shuffled, and the rows are not.
# Here each edge has one delay of 0 to 3 rows. Three more edges, all delayed, lead back to an ancestor, and one of them
# to a parent.
delays:
  <<: &simulated
    sizes: [10]
    mechanisms: [linear, mild, osc]
    noises: [gaussian, uniform]
    edges_per_node: 1.5
    seeds: 2
    watched_seeds: 0
  title: Delays and feedback
  source: delays
  rows: 2000
# No edge is delayed. Three variables change for good, at least 300 rows from each other and from the ends. The truth is
# each break's row and variable, within 30 rows.
# - An offset adds 1 or 1.5 standard deviations of the noise, either way.
# - A gain multiplies the sum of the parents' terms by 0.3 or 2.
# - A scale multiplies the noise by 0.5 or 2.
breaks:
  <<: *simulated
  title: Three lasting changes
  source: breaks
  rows: 3000
# The discharge during a flood on the Elbe: 3,010 rows, 15 minutes apart, with a few gaps, and 42 true edges. Each gauge
# is standardised, as the larger is nearly always downstream.
rivers:
  title: Rivers in a flood
  source: rivers
  sizes: [42]
  seeds: 1
  watched_seeds: 0
# A seed is one run of the pump; 17 seeds take them all.
# They are the even-numbered runs of a water circuit with induced faults: about 1,100 rows each, a second apart but for
# a few holes. The times and both labels are withheld. The truth is the 65 labelled rows, within 60 rows.
pump:
  title: A pump with faults
  source: pump
  sizes: [8]
  seeds: 17
  seeds_per_job: 6
  watched_seeds: 0
