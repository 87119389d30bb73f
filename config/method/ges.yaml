ges:
  label: GES
