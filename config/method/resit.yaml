resit:
  label: RESIT
  in_paper: true
  limit_d: 30
  settings:
    regressor: splines # or forest, the authors' choice
resit_pooled:
  label: RESIT, pooled
  limit_d: 30
