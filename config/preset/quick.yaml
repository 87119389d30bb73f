# @package _global_
note: "Reduced grid (quick preset): not the paper's sizes"
seeds: 1
sizes: [5, 10]
rows: 300
experiment:
  authors_iid: {seeds: 2, sizes: [5]}
  authors_selection_bias: {seeds: 2, sizes: [5]}
  reged5: {seeds: 2}
  reged15: {seeds: 2}
