continent_plus:
  label: CONTINENT+
  tasks: [episodes, delays, breaks, suspects]
  contexts: true
  gaps: true
continent_targets:
  label: CONTINENT+, told the targets
  contexts: true
  gaps: true
# It gets the rows both shuffled and stacked in order, and the better order is scored.
continent_pooled:
  label: CONTINENT+, pooled
  everywhere: true
  gaps: true
# Any field of `Tuning` is a setting, as in method.continent_tuned.sweep.slack=[0.05,0.1,0.2]
continent_tuned:
  label: CONTINENT+, retuned
  settings: {categorical: true}
  gaps: true
