# The rivals on root causes. They deal with gaps themselves, as an incident may have no complete row.
# Each ranks under every combination in its grid. On each experiment, the one that most often has the origin first is
# scored, and the first three settle a tie. `tables/root_causes` names it, and "default" there is the grid's first.
#
# DoWhy has additive noise, and a gap gets the healthy median. It is never given the true graph. It gets that of `cam`,
# with a piecewise linear curve for each parent, and that of DirectLiNGAM (causal-learn), with linear mechanisms. On
# each it makes six rankings, by two functions of `dowhy.gcm`, among which the setting `functions` chooses:
# - `attribute_anomalies`: each variable's mean Shapley share of a target's tail probability, or of its deviation. The
#   target is the variable with the largest root mean square shift. It takes the 3 rows in which that is furthest out,
#   and 10 permutations.
# - `anomaly_scores`: how unusual each variable is given its parents, as the mean or the largest of its quantile scores
#   or its z-scores, on at most 20 evenly spaced rows.
# Both take 1,000 draws, where the library's defaults are 3,000 and 10,000. The variables' own shifts settle ties, and
# order those that are not upstream of the target. `distribution_change` is not run: it fits mechanisms to the incident,
# and tests them against only as many healthy rows.
dowhy:
  label: DoWhy
  tasks: [suspects]
  gaps: true
# It skips gaps. The grid: the deviations' mean, root mean square or largest; in standard deviations from the mean, or
# interquartile ranges from the median; with those spreads at least `floors` times that centre.
own_shift:
  label: Own shift
  settings: {floors: [0, 0.001, 0.01]}
  tasks: [suspects]
  gaps: true
