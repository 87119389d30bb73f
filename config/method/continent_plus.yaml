continent_plus:
  label: CONTINENT+
  contexts: true
continent_pooled:
  label: Our learner, pooled
  everywhere: true
