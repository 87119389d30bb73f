# How the simulations are made.
# - A graph has `edges_per_node` edges per variable, an edge probability of at most 0.5, and at least two non-roots.
#   `scale_free` grows it by preferential attachment, so that a few hubs have many children.
# - `poly` has degree 2 or 3, and is flat beyond 2.5 standard deviations. `kinked` is a tilted absolute value, and
#   `mild` is monotone. `student` has 3 degrees of freedom.
# - Each parent's term has a standard deviation between 0.7 and 1.3, and the noise between 0.3 and 0.6. Every variable
#   is then scaled to variance 1.
# - Selection is inside each context. `none` is a random split. `soft` sorts by the variable plus Gaussian noise of
#   `softness` standard deviations. `released` sorts by the first column, cuts, and halves each slice at random.
# - `interventions` has one observational context, and others with at most log2(d) targets each. Each set holds a
#   non-root, and no two hold the same non-roots. A target is uniform on the central 95% of its usual values, or one
#   such value if `constant` is set.
# - Episodes arrive in random order.

# An answer after every episode costs the default a fit of all rows so far. So only Figures 4 and 5 ask for it.
iid:
  title: i.i.d. episodes
  figure: appendix_iid
  watched_seeds: 0
selection_bias:
  title: Selection bias
  figure: fig2_selection_bias
  selection: hard
interventions:
  title: Unknown interventions
  figure: fig3_interventions
  change: interventions
  episodes: [4, 3, 3]
  held_out: 2
mechanism_change:
  title: Mechanism changes
  change: networks
  episodes: [3, 3, 3]
  watched_seeds: 0
  held_out: 2
soft_selection:
  title: Soft selection
  selection: soft
  watched_seeds: 0
scale_free:
  title: Scale-free graphs, under selection bias
  graph: scale_free
  selection: hard
  sizes: [15]
  seeds: 3
  watched_seeds: 0
mechanism_change_selection:
  title: Mechanism changes with selection
  change: networks
  selection: hard
  episodes: [3, 3, 3]
  watched_seeds: 0
