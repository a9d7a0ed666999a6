# What happens before and after the jobs, and what plylab's logger and scheduler are told.
import subprocess


def slots():
    """How many jobs can run at once."""
    limits = ("_cores", "machine_cores") if workflow.local_exec else ("_nodes",)
    return min(workflow.global_resources[name].value or sys.maxsize for name in limits)


def step_of(job):
    return plan.step(job.name, {} if job.is_group() else job.wildcards_dict)


def run_step(step, *arguments):
    """Outside any rule. It prints to the log that a rule of that name has."""
    with open(plan.path("logs", f"{step}.log"), "w") as log:
        command = [sys.executable, "-IS", launch.__file__, step, *arguments]
        done = subprocess.run(command, stdout=log, stderr=log)
    if done.returncode:
        logger.error("\n".join(closing.end_of_log(log.name)))
    return not done.returncode


def is_done(job):
    return workflow.dag.finished(job) or not workflow.dag.needrun(job)


def close_run(failed):
    """Report and track the studies that are whole, even if others failed, and print the last lines."""
    jobs = {job.name: job for job in workflow.dag.jobs}
    pages = {study: is_done(jobs[f"{study}_page"]) for study in plan.studies if f"{study}_page" in jobs}
    failures = [(step_of(job), job.log[0]) for job in failed if not job.is_group() and job.log]
    finished, missing = [study for study in pages if pages[study]], closing.why_missing(pages, failures)
    whole = "report" in jobs and is_done(jobs["report"])
    logs = [log for job in workflow.dag.finished_jobs for log in job.log]
    if missing and "report" in jobs:
        Path(plan.path("verified.txt")).unlink(missing_ok=True)
        whole = run_step("report", plan.report_settings, plan.report_receipt(), json.dumps(missing))
        if whole and plan.store:
            store, receipt = plan.config.general.tracking.store, plan.track_receipt(plan.store)
            run_step("track", store, plan.report, receipt, json.dumps(missing), *finished)
            logs.append(plan.path("logs", "track.log"))
    lines = [*closing.notices_in(logs), *closing.last_lines(plan, finished, missing, whole)]
    logger.info("\n".join(lines), extra={"show": True})
    return closing.failed_checks(plan, finished)


if VIEWS:
    logger.info("", extra={"plan": plan, "cores": slots()})


onstart:
    Path(plan.path("logs")).mkdir(parents=True, exist_ok=True)
    if not workflow.local_exec:
        # A node starts `python -m snakemake` in the project's folder, among the user's own modules.
        os.environ.update(PYTHONSAFEPATH="1")
    elif sys.platform == "linux" and not workflow.deployment_settings.deployment_method:
        from plylab.pipeline import forkserver

        forkserver.start(plan.studies, Path(plan.path("logs", "server.log")))
    needed = {job.jobid: step_of(job) for job in workflow.dag.needrun_jobs()}
    # A fault in a user's game stops the run now, in one line, and not minutes later inside a job.
    games = plan.untried_games({step.study for step in needed.values()})
    if games and not run_step("try_games", *games):
        sys.exit(2)
    logger.info("", extra={"steps": needed, "cores": slots()})


onsuccess:
    if close_run([]):
        sys.exit(1)


onerror:
    if workflow.scheduler.failed:
        close_run(workflow.scheduler.failed)
