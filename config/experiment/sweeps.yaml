# Each sweep ends where every method gets a third of the graph wrong, or more.
sweep_rows:
  <<: &shared
    figure: sweeps
    sizes: [10]
    mechanisms: [mild, osc]
    noises: [gaussian]
    episodes: [5]
    rows: 100
    seeds: 3
    seeds_per_job: 3
    watched_seeds: 0
  title: Rows per episode
  shifts: [offset, gain, scale]
  sweep: {rows: [5, 10, 25, 75, 250]}
sweep_episodes:
  <<: *shared
  title: Episodes
  shifts: [offset, gain, scale]
  rows: 25
  sweep: {episodes: [1, 2, 5, 10, 20]}
sweep_noise:
  <<: *shared
  title: Size of the noise
  shifts: [offset, gain, scale]
  sweep: {noise_size: [1, 2, 4, 8, 16]}
sweep_selection:
  <<: *shared
  title: Strength of selection
  selection: window
  summed: 10
  episodes: [2]
  rows: 50
  sweep: {selection_strength: [0, 0.5, 0.9, 0.99, 0.999]}
