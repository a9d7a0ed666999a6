"""A project folder as a finished pipeline leaves it, with two tiny studies whose numbers are made up."""

import yaml

from plylab.files import write_atomically
from plylab.pipeline.loaded import Present
from plylab.pipeline.report.checks import Check
from plylab.pipeline.report.findings import Cost, Findings, Headline, SavedFigure, findings_file
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.steps import finish_run, log_study
from plylab.pipeline.tracking.store import Store

STUDIES = ["stones", "coins"]


class Project:
    def __init__(self, folder, database=None):
        self.folder, self.results, self.reports = folder, folder / "results", folder / "reports"
        self.store = Store.chosen(database or folder / "mlflow.db")
        self.synced = None

    def write(self, table=4, passed=True):
        searches = [
            {"agent": agent, "take": 3, "coins": coins, "nodes": base**coins, "cpu_seconds": 0.5}
            for agent, base, largest in (("minimax", 10, 2), ("table", 3, table))
            for coins in range(1, largest + 1)
        ]
        shares = [{"rule": "divisors", "play": "misere", "limit": 10, "hot_percent": 50.0}]
        for study, tables in {
            "stones": {"stones": shares, "speed": []},
            "coins": {"search": searches},
        }.items():
            StudyFiles(self.results, study).write(tables, [])
            Findings(
                title=study,
                headlines=[Headline(f"Who wins {study}?", "The first player.", "")],
                checks=[Check(f"The rules of {study}", "a book", "1", "1", passed or study == "stones")],
                figures=[SavedFigure(f"figures/{study}/cost", "Cost", False)] if study == "coins" else [],
                cost=Cost(1, 2.0, 0, 0),
                versions=["0.1.0"],
                machines=["a laptop"],
            ).write(findings_file(self.results, study))
        config = {"seed": 1, "coins": {"search_to": {"minimax": 2, "table": table}}}
        write_atomically(self.results / "config.yaml", yaml.safe_dump(config))
        write_atomically(self.results / "checks.csv", "checks")
        write_atomically(self.reports / "figures/coins/cost.png", "picture")
        for page in ("report.md", "report.html", "studies/coins.md", "studies/stones.md", "my notes.md"):
            write_atomically(self.reports / page, page)
        return self

    def run(self):
        for study in STUDIES:
            log_study(self.store, self.results, study)
        self.finish()

    def finish(self, **missing):
        studies = [study for study in STUDIES if study not in missing]
        self.synced = finish_run(self.store, self.results, self.reports, studies, missing)

    def is_up_to_date(self):
        return bool(self.synced) and Present(self.results).matches(self.synced)

    @property
    def client(self):
        from plylab.pipeline.tracking.client import MlflowClient

        return MlflowClient(self.store.uri)

    def experiment(self, name):
        return self.client.get_experiment_by_name(f"plylab-{name}")

    def runs(self, experiment, where=""):
        """The latest first."""
        return self.client.search_runs([self.experiment(experiment).experiment_id], where)

    def names(self, experiment, where=""):
        return sorted(run.info.run_name for run in self.runs(experiment, where))

    def series(self, run, name):
        return sorted(
            (point.step, point.value) for point in self.client.get_metric_history(run.info.run_id, name)
        )

    def artifacts(self, run, folder=None):
        found = self.client.list_artifacts(run.info.run_id, folder)
        return sorted(
            path
            for each in found
            for path in (self.artifacts(run, each.path) if each.is_dir else [each.path])
        )
