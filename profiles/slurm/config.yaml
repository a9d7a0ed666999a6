# snakemake --workflow-profile profiles/slurm   (see docs/cluster.md)
# This takes the place of the default profile, which explains the options that both have.
executor: slurm
jobs: 64
logger: [plylab]
keep-going: true
show-failed-logs: true
ignore-incomplete: true
max-checksum-file-size: 1GB
scheduler: greedy
max-jobs-per-timespan: 300/3s
latency-wait: 60 # seconds that a shared file system may take to show a finished job's file
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
