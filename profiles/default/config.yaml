# Snakemake applies this profile to every run in this folder.
logger: [plylab] # progress by study; -p brings back Snakemake's own output
scheduler: plylab # keeps cores from waiting for the compiler, and finishes the studies one by one
keep-going: true # a failed job costs its own study and no other
show-failed-logs: true
ignore-incomplete: true # a step writes its result or receipt last and at once, so one that exists is finished
max-checksum-file-size: 1GB # a file with a new time stamp and the same content reruns nothing
