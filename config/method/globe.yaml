globe:
  label: GLOBE
  in_paper: true
  limit_d: 100 # its Gram matrix has (40 d)² entries
globe_pooled:
  label: GLOBE, pooled
  limit_d: 100
