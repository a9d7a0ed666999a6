import os
import subprocess
import sys
from pathlib import Path

from plylab import PlylabError
from plylab.pipeline.plan import Plan
from plylab.pipeline.resume import keep_finished

if "{" in str(workflow.basedir):
    logger.error(f"Snakemake reads the braces in {workflow.basedir} as a wildcard. Rename that folder.")
    sys.exit(2)

# plylab reads the YAML itself, since Snakemake's reader forgets line numbers and hides repeated keys.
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

# A cluster kills a job that exceeds its memory, and counts the two Snakemake processes around it (350 MB).
CLUSTER_ALLOWANCE_MB = 600

keep_finished(file for study in plan.studies for file in plan.job_files(study))

RECEIPTS = []
if plan.store:
    plan.store.drop_stale_receipt(plan.results_dir, plan.studies)
    RECEIPTS.append(str(plan.store.receipt(plan.results_dir)))


onstart:
    drop_default_rate_limit()
    # A fault in a user's game stops the run now, in one line, and not minutes later inside a job.
    games = plan.untried_games()
    if (
        games
        and subprocess.run([sys.executable, "-m", "plylab.pipeline", "try_games", *games]).returncode
    ):
        sys.exit(2)


def drop_default_rate_limit():
    """Each finished job leaves the limiter one more endless timer, until Snakemake fills a core by itself.

    No option turns it off, and jobs never start as often as its default of 100 a second.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def planned(study, field):
    """An input, param or resource that each of the study's jobs takes from the plan."""
    return lambda wildcards: getattr(plan.jobs[study][wildcards.job], field)


def memory(need):
    """`need` MB, a number or `planned`, and on a cluster an allowance."""
    return lambda wildcards: (need(wildcards) if callable(need) else need) + (
        0 if workflow.local_exec else CLUSTER_ALLOWANCE_MB
    )
