continent_plus:
  label: CONTINENT+
  tasks: [episodes, delays, breaks, suspects]
  contexts: true
  gaps: true
continent_pooled:
  label: CONTINENT+, pooled
  everywhere: true
  gaps: true
