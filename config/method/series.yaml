# The rivals on time series. They bridge gaps themselves, as leaving a row out would move all later ones.
pcmci:
  label: PCMCI+
  tasks: [delays]
  gaps: true
var_lingam:
  label: VAR-LiNGAM
  tasks: [delays]
  gaps: true
ruptures:
  tasks: [breaks]
  gaps: true
ruptures_columns:
  module: ruptures
  label: ruptures, by column
  settings: {by_column: true, penalties: [4, 2, 8, 16, 32, 64]}
  tasks: [breaks]
  gaps: true
changeforest:
  tasks: [breaks]
  gaps: true
