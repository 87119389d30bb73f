# Each `limit_d` is our choice, to bound the time.

# With Fisher's z. The library has no third phase, which would orient more edges.
cdnod:
  label: CD-NOD
  limit_d: 50
cdnod_kernel: # far more accurate on nonlinear data, but it takes half a minute a run at d=10
  module: cdnod
  label: CD-NOD, kernel test
  settings: {test: rcit, max_rows: 2000}
  limit_d: 11
# With its default score, `gam`. The search is the library's. The score is recomputed without its n by n matrix, for
# speed, and checked against the library's.
topic:
  label: TOPIC
  limit_d: 30
# With a linear BIC, and the best of ten random starts.
boss:
  label: BOSS
  limit_d: 100
# With a linear BIC and 200 restarts. It takes no seed, so a second run may end in another class.
flop:
  label: FLOP
flop_ranks:
  module: flop
  label: FLOP, normal scores
  settings: {normal_scores: true}
# On normal scores, with 10 restarts, on 40 random halves of the rows. An edge's probability is the share of those that
# have it, and the graph has the pairs that most of them join.
flop_bagged:
  label: FLOP, bagged
# On standardised columns. An edge's score is its weight.
direct_lingam:
  label: DirectLiNGAM
  limit_d: 100
# A number is cut into five bins. The best of the BIC and BDeu, as a DAG and as its class, is scored.
tabu:
  label: Tabu search
  limit_d: 100
# Linear and Gaussian.
gies:
  label: GIES, told the targets
  limit_d: 50
# With Gaussian tests. The best of six pairs of levels is scored.
ut_igsp:
  label: UT-IGSP
  settings: {targets: true}
  limit_d: 50
# Our implementation of Bühlmann, Peters and Ernest (2014), with penalised splines and pruning at 0.001.
cam:
  label: CAM
  limit_d: 50
# On standardised columns. The best of four thresholds on its weights is scored. Its neural model is not run.
dagma:
  label: DAGMA
  limit_d: 100
# Linear and Gaussian, with unknown targets ranked.
gnies:
  label: GnIES
  limit_d: 20
# With the `gam` score, as for TOPIC. It reports contexts and changed variables.
linc:
  label: LINC
  contexts: true
  limit_d: 15
