"""The workflow's steps as commands, each loading only what it needs. Rules call these; people need not."""

import json
import sys
from pathlib import Path

from plylab.errors import PlylabError
from plylab.memory import plain_shortage
from plylab.pipeline.receipts import observed, write_receipt
from plylab.process import tune_process

_REPORTS = ("report.md", "report.html")


def try_games(*games: str) -> None:
    from plylab.games.loader import load_game

    for game in games:
        load_game(game).check_compilable()


def run(study: str, task: str, job: str, params: str, seed: str, output: str, *needs: str) -> None:
    from plylab.pipeline.run import run_job

    run_job(study, task, job, json.loads(params), int(seed), Path(output), [Path(file) for file in needs])


def tabulate(study: str, receipt: str) -> None:
    """The result files come on standard input, since a large study's would overflow a command line."""
    with open(0, closefd=False) as stdin:  # a forked process has closed `sys.stdin`
        listed = stdin.read().split("\n")
    with observed(Path(receipt)):
        from plylab.pipeline.tables import StudyFiles
        from plylab.pipeline.tabulate import tabulate

        job_files = [Path(file) for file in listed if file]
        tabulate(StudyFiles(Path(receipt).parents[1], study), job_files)


def page(study: str, settings: str, receipt: str) -> None:
    with observed(Path(receipt)) as made:
        from plylab.pipeline.config.load import validate
        from plylab.pipeline.report.findings import figures_path, findings_file, page_path
        from plylab.pipeline.report.page import build_page

        config = validate(json.loads(settings))
        build_page(config, study)
        folder = Path(config.general.reports_dir)
        made += [folder / page_path(study), findings_file(config.general.results_dir, study)]
        made += sorted((folder / figures_path(study)).glob("*"))


def report(settings: str, receipt: str, missing: str = "{}") -> None:
    """`missing` gives, as JSON, the reason for each study that failed."""
    with observed(Path(receipt)) as made:
        from plylab.pipeline.config.load import validate
        from plylab.pipeline.config.resolved import save_config
        from plylab.pipeline.report.summary import build_summary

        config = validate(json.loads(settings))
        made += [save_config(config), *(Path(config.general.reports_dir, name) for name in _REPORTS)]
        build_summary(config, json.loads(missing))
    if json.loads(missing):
        write_receipt(Path(receipt), None)


def verify(checks: str) -> None:
    from plylab.pipeline.report.checks import require_all_passed

    require_all_passed(Path(checks))


def track_study(study: str, store: str, receipt: str) -> None:
    from plylab.pipeline.tracking.steps import log_study
    from plylab.pipeline.tracking.store import Store

    log_study(Store.chosen(Path(store)), Path(receipt).parents[1], study)
    write_receipt(Path(receipt), {"files": {}, "errors": False})  # `track` makes up for whatever is lacking


def track(store: str, report: str, receipt: str, missing: str, *studies: str) -> None:
    from plylab.pipeline.tracking.steps import finish_run
    from plylab.pipeline.tracking.store import Store

    results_dir, reasons = Path(receipt).parents[1], json.loads(missing)
    state = finish_run(Store.chosen(Path(store)), results_dir, Path(report).parent, studies, reasons)
    write_receipt(Path(receipt), None if reasons else state)


def main(step: str, *arguments: str) -> None:
    tune_process()
    sys.path.append("")  # last, unlike `python -m` without -P, so that a user's `random.py` hides nothing
    functions = (try_games, run, tabulate, page, report, verify, track_study, track)
    steps = {function.__name__: function for function in functions}
    try:
        with plain_shortage():
            steps[step](*arguments)
    except (PlylabError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
