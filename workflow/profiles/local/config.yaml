cores: all
scheduler: greedy
keep-going: true
rerun-incomplete: true
nolock: true # `continent reproduce` holds a lock that a kill releases
quiet: [rules, host, reason]
show-failed-logs: true
