resit:
  label: RESIT
  settings:
    regressor: splines # or forest, the authors' choice
