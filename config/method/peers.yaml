cdnod:
  label: CD-NOD
cdnod_kernel: # far more accurate on nonlinear data, but it takes a minute a run at d=10
  module: cdnod
  label: CD-NOD, kernel test
  settings: {test: rcit, max_rows: 2000}
  max_d: 10
topic:
  label: TOPIC
