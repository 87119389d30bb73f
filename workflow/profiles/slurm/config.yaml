# Copy this folder to add your site's account or partition, and pass the copy to --profile.
executor: slurm
jobs: 200
cores: 1 # per Slurm job: the members of a group run one after another
scheduler: greedy
keep-going: true
rerun-incomplete: true
latency-wait: 60
slurm-status-attempts: 100 # once so many calls of sacct have failed in a row, the plugin loses track of its jobs
retries: 3 # each with four times the time
# So many short jobs share a Slurm job, which then asks for 15 minutes.
group-components:
  data: 5
  runs: 3
  metrics: 15
  figures: 5
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
