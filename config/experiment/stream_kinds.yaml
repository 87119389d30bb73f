# The truth says which mechanism holds for each episode and variable. A gain of 0 cuts an effect's edges. Under
# `moving`, one root has a new mean in each episode, and under `seasons` every root's mean follows a sine of 12
# episodes. A window is placed at random, and rejects `selection_strength` of the rows. `window_each` draws its variable
# anew in each episode.

# One network behind all episodes, each of which is drawn afresh. `<<` brings in the keys that they share.
sparse_changes:
  <<: &shared
    figure: stream_kinds
    sizes: [10]
    mechanisms: [linear, mild, osc]
    noises: [gaussian]
    episodes: [20]
    rows: 250
    seeds: 6
    seeds_per_job: 3
    watched_seeds: 0
  title: Sparse changes
  shifts: [offset, gain, scale]
  shifted: [1, 2]
moving_root:
  <<: *shared
  title: A change and a moving root
  shifts: [offset, gain, scale]
  roots: moving
seasons:
  <<: *shared
  title: Seasons
  roots: seasons
new_function:
  <<: *shared
  title: A new function
  shifts: [function]
autocorrelated:
  <<: *shared
  title: Autocorrelated noise
  autocorrelation: 0.9
window_one:
  <<: *shared
  title: Selected on one variable
  selection: window
window_each:
  <<: *shared
  title: Selected on different variables
  selection: window_each
window_sum:
  <<: *shared
  title: Selected on a sum
  selection: window
  summed: 2
changes_selection:
  <<: *shared
  title: Changes with selection
  shifts: [offset, gain, scale]
  shifted: [1, 2]
  selection: window
