cdnod:
  label: CD-NOD
  limit_d: 50
cdnod_kernel: # far more accurate on nonlinear data, but it takes half a minute a run at d=10
  module: cdnod
  label: CD-NOD, kernel test
  settings: {test: rcit, max_rows: 2000}
  limit_d: 11
topic:
  label: TOPIC
  limit_d: 30
boss:
  label: BOSS
  limit_d: 100
flop:
  label: FLOP
flop_ranks:
  module: flop
  label: FLOP, normal scores
  settings: {normal_scores: true}
flop_bagged:
  label: FLOP, bagged
direct_lingam:
  label: DirectLiNGAM
  limit_d: 100
tabu:
  label: Tabu search
  limit_d: 100
gies:
  label: GIES, told the targets
  limit_d: 50
ut_igsp:
  label: UT-IGSP
  settings: {targets: true}
  limit_d: 50
cam:
  label: CAM
  limit_d: 50
dagma:
  label: DAGMA
  limit_d: 100
gnies:
  label: GnIES
  limit_d: 20
linc:
  label: LINC
  contexts: true
  limit_d: 15
