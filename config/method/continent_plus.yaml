continent_plus:
  label: CONTINENT+
  contexts: true
  gaps: true
continent_pooled:
  label: Our learner, pooled
  everywhere: true
  gaps: true
