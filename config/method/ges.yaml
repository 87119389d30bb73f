# With BIC.
ges:
  label: GES
  in_paper: true
  limit_d: 50
ges_pooled:
  label: GES, pooled
  limit_d: 50
