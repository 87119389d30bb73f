continent:
  label: CONTINENT
  contexts: true
