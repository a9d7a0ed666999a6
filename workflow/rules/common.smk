import json
import os
import subprocess
import sys
from pathlib import Path

from plylab import PlylabError
from plylab.pipeline.plan import Plan

if "{" in str(workflow.basedir):
    logger.error(f"Snakemake reads the braces in {workflow.basedir} as a wildcard. Rename that folder.")
    sys.exit(2)

# In place of `configfile:`, whose reader forgets line numbers and hides repeated keys.
try:
    plan = Plan(
        [Path(workflow.basedir, "config", "config.yaml"), *workflow.config_settings.configfiles],
        workflow.config_settings.config,
    )
except PlylabError as error:
    logger.error(f"Error in the config: {error}")
    sys.exit(2)

# Jobs get Snakemake's own Python, even where its environment was never activated.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))

# Tables, report and tracking are made where Snakemake was started. A job on a cluster need not plan them.
VIEWS = not workflow.remote_exec
RECEIPTS = [plan.report_receipt()] if VIEWS else []
if VIEWS and plan.store:
    RECEIPTS.append(plan.track_receipt(plan.store))

# A cluster kills a job that exceeds its memory, and counts the two Snakemake processes around it (350 MB).
CLUSTER_ALLOWANCE_MB = 600


onstart:
    # A fault in a user's game stops the run now, in one line, and not minutes later inside a job.
    games = plan.untried_games()
    command = [sys.executable, "-P", "-m", "plylab.pipeline", "try_games", *games]
    if games and subprocess.run(command).returncode:
        sys.exit(2)


def planned(study, take):
    """An input, param or resource that `take` gets from each of the study's jobs."""
    return lambda wildcards: take(plan.jobs[study][wildcards.job])


def needed_files(study):
    return planned(study, lambda job: [plan.job_file(study, needed) for needed in job.needs])


def memory_mb(job):
    return job.memory_mb + (0 if workflow.local_exec else CLUSTER_ALLOWANCE_MB)
