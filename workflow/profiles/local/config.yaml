cores: all
scheduler: greedy
scheduler-subsample: 64 # weighing a thousand ready jobs, each time that one ends, would take a core
keep-going: true
rerun-incomplete: true
quiet: [rules, host, reason]
show-failed-logs: true
