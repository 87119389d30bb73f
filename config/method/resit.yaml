# Its rows are shuffled, since lingam takes the kernel's width from the first 100. Its HSIC test is computed in single
# precision, and checked against lingam's.
resit:
  label: RESIT
  in_paper: true
  limit_d: 30
  settings:
    regressor: splines # or forest, the authors' choice
# On 2,000 of the rows.
resit_pooled:
  label: RESIT, pooled
  limit_d: 30
