# Snakemake applies this profile to every run in this folder.
ignore-incomplete: true # a step writes its result or receipt last and at once, so one that exists is finished
max-checksum-file-size: 1GB # a file with a new time stamp and the same content reruns nothing
scheduler: greedy # the default scheduler spends longer choosing jobs than some of them take
max-jobs-per-timespan: 300/3s # the default rate; each finished job wakes the scheduler once a timespan ever after
resources:
  mem_mb: 6500 # for all running jobs together; a job that needs more runs alone
