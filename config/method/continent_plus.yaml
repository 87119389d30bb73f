continent_plus:
  label: CONTINENT+
  contexts: true
