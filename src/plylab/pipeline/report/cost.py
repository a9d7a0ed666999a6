"""What the run itself cost, from the jobs' own records."""

import pandas as pd

from plylab.pipeline.report.answers import Answer
from plylab.pipeline.report.prose import escape, listing, number
from plylab.pipeline.results import Result


def answer(studies: dict[str, list[Result]]) -> Answer | None:
    jobs = [result for results in studies.values() for result in results]
    if not jobs:
        return None
    table = pd.DataFrame([_row(title, results) for title, results in studies.items()])
    total = sum(job.process_cpu_seconds for job in jobs)
    compiling, starting = table["Compiling (s)"].sum(), table["Start-up (s)"].sum()
    chain = max(longest_chain(results) for results in studies.values())
    machines = {
        "{processor} with {cores} cores, Python {python}, numba {numba}".format(**job.machine) for job in jobs
    }
    return Answer(
        "What did this run cost?",
        f"Its {len(jobs)} jobs took {number(total)} CPU seconds, of which {compiling / total:.0%} went to "
        f"compiling and {starting / total:.0%} to starting processes. Compiling aside, the longest chain of "
        f"jobs takes {number(chain)} s, so many cores can be at most "
        f"{number((total - compiling) / chain, 2)} times as fast as one.",
        table=table,
        method=f"CPU time as each job measured it, on {escape(listing(sorted(machines)))}. "
        "Snakemake itself, the tables, this report and tracking are not counted.",
    )


def longest_chain(results: list[Result]) -> float:
    """CPU seconds, without compiling, of the costliest run of jobs that wait for each other."""
    finish: dict[str, float] = {}
    for job in results:  # a job is listed after those it needs
        ready = max((finish[needed] for needed in job.needs), default=0.0)
        finish[job.job] = ready + job.process_cpu_seconds - job.compile_cpu_seconds
    return max(finish.values(), default=0.0)


def _row(title: str, results: list[Result]) -> dict[str, object]:
    computing = sum(job.cpu_seconds for job in results)
    compiling = sum(job.compile_cpu_seconds for job in results)
    return {
        "Study": title,
        "Jobs": len(results),
        "Computing (s)": float(computing),
        "Compiling (s)": float(compiling),
        "Start-up (s)": float(sum(job.process_cpu_seconds for job in results) - computing - compiling),
    }
