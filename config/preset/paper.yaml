# @package _global_
download: true
method:
  resit: {max_runs: 8} # method.resit.max_runs=null runs it everywhere, which takes two hours more
