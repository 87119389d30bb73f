# @package _global_
# What each part of the default buys: a sweep that switches off one at a time, on the streams that call for some part.
note: "Each variant lacks one part of the default"
methods: [continent_plus]
experiments:
  [linear_uniform, counted, skewed, capped, products, outliers, autocorrelated, sparse_changes, new_function, window_one,
   mechanism_change]
draw_metrics: [changes_f1]
method:
  continent_plus:
    sweep:
      without:
        [nothing, noise_shape, noise_scale, links, caps, products, autocorrelation, wild_values, departures, new_curves,
         selection, other_networks, hints, restarts]
experiment:
  linear_uniform:
    sizes: [10]
    rows: 250
    seeds: 6
    seeds_per_job: 6
    watched_seeds: 0
    title: Lines with uniform noise
    mechanisms: [linear]
    noises: [uniform]
  mechanism_change: {sizes: [10], rows: 250, seeds: 3, seeds_per_job: 3, noises: [gaussian]}
  autocorrelated: &fewer {seeds: 3}
  sparse_changes: *fewer
  new_function: *fewer
  window_one: *fewer
