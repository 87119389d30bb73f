# The rivals on root causes. They deal with gaps themselves, as an incident may have no complete row.
dowhy:
  label: DoWhy
  tasks: [suspects]
  gaps: true
own_shift:
  label: Own shift
  settings: {floors: [0, 0.001, 0.01]}
  tasks: [suspects]
  gaps: true
