# One table each, in order of time. Only the methods whose `tasks` hold delays or breaks run on them.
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
breaks:
  <<: *simulated
  title: Three lasting changes
  source: breaks
  rows: 3000
rivers:
  title: Rivers in a flood
  source: rivers
  sizes: [42]
  seeds: 1
  watched_seeds: 0
# A seed is one run of the pump; 17 seeds take them all.
pump:
  title: A pump with faults
  source: pump
  sizes: [8]
  seeds: 17
  seeds_per_job: 6
  watched_seeds: 0
