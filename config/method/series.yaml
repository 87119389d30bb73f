# The rivals on time series. They bridge gaps themselves, as leaving a row out would move all later ones.
# Each gets standardised columns, and answers under every combination in its grid. The best on each experiment is
# scored. `tables/series` names it, and "default" there is the grid's first.
#
# Partial correlations and 3 lags; its nonlinear tests are not run. An edge that it cannot direct is given both ways.
# The grid: means of blocks of 1, 4 or 8 rows, which bring delays of up to 24 rows within reach; values or normal
# scores; a level of 1e-2, 1e-3 or 1e-5. Beyond 20 variables it keeps to normal scores and to levels of 1e-5, 1e-8 and
# 1e-12, since a search on the rivers' values is many times slower.
pcmci:
  label: PCMCI+
  tasks: [delays]
  gaps: true
# 3 lags and its adaptive lasso. The grid: the same blocks and scores; a least weight of 0 to 0.5.
var_lingam:
  label: VAR-LiNGAM
  tasks: [delays]
  gaps: true
# Stretches of at least 20 rows. The grid: values or innovations, which are what a linear regression on the row before
# leaves; a Gaussian or a linear kernel; 13 penalties.
ruptures:
  tasks: [breaks]
  gaps: true
# On each column alone, so that it names variables.
ruptures_columns:
  module: ruptures
  label: ruptures, by column
  settings: {by_column: true, penalties: [4, 2, 8, 16, 32, 64]}
  tasks: [breaks]
  gaps: true
# Binary segmentation. The grid: values or innovations; stretches of at least 1% or 4% of the rows; a least gain of 0 to
# 320 for a split.
changeforest:
  tasks: [breaks]
  gaps: true
