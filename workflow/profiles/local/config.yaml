cores: all
scheduler: greedy
keep-going: true
rerun-incomplete: true
quiet: [rules, host, reason]
show-failed-logs: true
