"""The workflow's steps as commands, each loading only what it needs. Rules call these; people need not."""

import json
import sys
from pathlib import Path

from plylab.errors import PlylabError
from plylab.pipeline.tables import StudyFiles
from plylab.process import tune_process


def try_games(*games: str) -> None:
    from plylab.games.loader import load_game

    for game in games:
        load_game(game).check_compilable()


def run(order: str, output: str, *needs: str) -> None:
    from plylab.pipeline.run import run_job

    run_job(json.loads(order), Path(output), [Path(file) for file in needs])


def tabulate(results_dir: str, study: str, *job_files: str) -> None:
    from plylab.pipeline.tabulate import tabulate

    # A large study's files would overflow a command line, so `-` reads them from standard input.
    names = filter(None, sys.stdin.read().split("\n")) if job_files == ("-",) else job_files
    tabulate(StudyFiles(Path(results_dir), study), [Path(file) for file in names])


def report(settings: str) -> None:
    from plylab.pipeline.config.load import validate
    from plylab.pipeline.report.build import build_report

    build_report(validate(json.loads(settings)))


def verify(checks: str) -> None:
    from plylab.pipeline.report.checks import require_all_passed

    require_all_passed(Path(checks))


def track(store: str, results_dir: str, report: str, *studies: str) -> None:
    from plylab.pipeline.tracking.attempt import sync_or_postpone
    from plylab.pipeline.tracking.store import Store

    sync_or_postpone(Store.chosen(Path(store)), Path(results_dir), Path(report), studies)


def main(step: str, *arguments: str) -> None:
    tune_process()
    steps = {function.__name__: function for function in (try_games, run, tabulate, report, verify, track)}
    try:
        steps[step](*arguments)
    except (PlylabError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
