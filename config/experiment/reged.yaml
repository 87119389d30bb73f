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
