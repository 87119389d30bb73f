# @package _global_
note: "Reduced grid (quick preset): fewer runs, variables, episodes and rows than the paper"
experiments:
  - iid
  - selection_bias
  - interventions
  - mechanism_change
  - soft_selection
  - mechanism_change_selection
  - authors_selection_bias
  - reged5
  - reged15
  - changes_selection
  - window_each
methods: [continent_plus, continent_pooled, continent, globe, globe_pooled, ges, resit, jci_pc, lingam]
seeds: 1
sizes: [5, 10]
rows: 250
experiment:
  iid: {episodes: [6], sizes: [5]}
  selection_bias: {episodes: [6]}
  interventions: {episodes: [2, 2, 2]}
  mechanism_change: {episodes: [2, 2, 2], sizes: [5]}
  soft_selection: {episodes: [6], sizes: [5]}
  mechanism_change_selection: {episodes: [2, 2, 2], sizes: [5]}
  authors_selection_bias: {episodes: [6], sizes: [5], seeds: 2, seeds_per_job: 2}
  reged5: {seeds: 3, seeds_per_job: 3}
  reged15: {seeds: 3, seeds_per_job: 3}
  changes_selection: {episodes: [6], sizes: [5], seeds: 1}
  window_each: {episodes: [6], sizes: [5], seeds: 1}
