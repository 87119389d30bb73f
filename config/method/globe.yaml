globe:
  label: GLOBE
globe_pooled:
  label: GLOBE, pooled
