"""The workflow's steps as commands, each loading only what it needs. Rules call these; people need not."""

import json
import sys
from pathlib import Path

from plylab.errors import PlylabError
from plylab.pipeline.receipts import observed, write_receipt
from plylab.process import tune_process


def try_games(*games: str) -> None:
    from plylab.games.loader import load_game

    for game in games:
        load_game(game).check_compilable()


def run(study: str, task: str, job: str, params: str, seed: str, output: str, *needs: str) -> None:
    from plylab.pipeline.run import run_job

    run_job(study, task, job, json.loads(params), int(seed), Path(output), [Path(file) for file in needs])


def tabulate(study: str, receipt: str) -> None:
    """The result files come on standard input, since a large study's would overflow a command line."""
    with observed(Path(receipt)):
        from plylab.pipeline.tables import StudyFiles
        from plylab.pipeline.tabulate import tabulate

        job_files = [Path(file) for file in sys.stdin.read().split("\n") if file]
        tabulate(StudyFiles(Path(receipt).parents[1], study), job_files)


def report(settings: str, receipt: str) -> None:
    with observed(Path(receipt)):
        from plylab.pipeline.config.load import validate
        from plylab.pipeline.config.resolved import save_config
        from plylab.pipeline.report.page import build_page
        from plylab.pipeline.report.summary import build_summary

        config = validate(json.loads(settings))
        save_config(config)
        for study in config.studies:
            build_page(config, study)
        build_summary(config, {})


def verify(checks: str) -> None:
    from plylab.pipeline.report.checks import require_all_passed

    require_all_passed(Path(checks))


def track(store: str, report: str, receipt: str, *studies: str) -> None:
    from plylab.pipeline.tracking.steps import finish_run
    from plylab.pipeline.tracking.store import Store

    results_dir = Path(receipt).parents[1]
    write_receipt(
        Path(receipt), finish_run(Store.chosen(Path(store)), results_dir, Path(report).parent, studies, {})
    )


def main(step: str, *arguments: str) -> None:
    tune_process()
    sys.path.append("")  # last, unlike `python -m` without -P, so that a user's `random.py` hides nothing
    steps = {function.__name__: function for function in (try_games, run, tabulate, report, verify, track)}
    try:
        steps[step](*arguments)
    except (PlylabError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
