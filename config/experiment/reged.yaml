# REGED5 and REGED15 are sub-networks with no parent outside themselves. Their rows are split into ten disjoint parts.
# Each run pools five parts, sorts them by a random gene, and cuts five episodes.
reged5:
  title: REGED5
  figure: appendix_reged5
  source: reged
  sizes: [5]
  selection: hard
  episodes: [5]
  seeds: 20
  seeds_per_job: 10
  watched_seeds: 0
reged15:
  title: REGED15
  figure: fig6_reged15
  source: reged
  sizes: [15]
  selection: hard
  episodes: [5]
  seeds: 20
  seeds_per_job: 10
  watched_seeds: 0
reged999:
  title: All 999 REGED genes
  source: reged
  sizes: [999]
  reged_rows: 500
  episodes: [1]
  seeds: 1
  watched_seeds: 0
