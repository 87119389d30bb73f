# Copy this folder to add your site's account or partition, and pass the copy to --profile.
executor: slurm
jobs: 200
cores: 1 # per Slurm job: the members of a group run one after another
scheduler: greedy
keep-going: true
rerun-incomplete: true
nolock: true # `continent reproduce` holds a lock that a kill releases
latency-wait: 60
# A job of the group `runs` holds a seed's runs of one method (12 in the paper's grid).
group-components:
  data: 10
  runs: 3
  metrics: 50
  figures: 20
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
