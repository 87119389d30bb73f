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
