"""What the run that stands for a run of the pipeline holds: config, report, checks and headlines."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Self

import yaml

from plylab.pipeline.loaded import digest
from plylab.pipeline.report.findings import Findings, findings_file, page_path
from plylab.pipeline.report.prose import code
from plylab.pipeline.tables import StudyFiles
from plylab.pipeline.tracking.runs import Experiment

_LONGEST_PARAM = 6000
_MOST_CHANGES_LISTED = 10


@dataclass(frozen=True)
class Summary:
    params: dict[str, str]
    """The resolved config, by keys such as `connect4.depths`."""
    metrics: dict[str, float]
    tags: dict[str, str]
    files: dict[str, Path]
    """The artifacts, by their paths in the run. Those of the report keep theirs, so that its links hold."""
    faults: list[str]
    answers: list[str]

    @classmethod
    def read(
        cls,
        results_dir: Path,
        reports_dir: Path,
        studies: Sequence[str],
        missing: Mapping[str, str],
        experiments: Sequence[Experiment],
    ) -> Self:
        findings = {study: Findings.read(findings_file(results_dir, study)) for study in studies}
        checks = [check for found in findings.values() for check in found.checks]
        pages = ["report.html", "report.md", *map(page_path, studies)]
        pages += [
            str(file.relative_to(reports_dir))
            for found in findings.values()
            for figure in found.figures
            for file in sorted((reports_dir / figure.path).parent.glob(f"{Path(figure.path).name}.*"))
        ]
        files = {page: reports_dir / page for page in pages}
        files |= {name: results_dir / name for name in ("config.yaml", "checks.csv")}
        for study in studies:
            tables = StudyFiles(results_dir, study).table_files().values()
            files |= {f"tables/{file.relative_to(results_dir)}": file for file in tables}
        failed = [check for check in checks if not check.passed]
        return cls(
            params=dict(_flattened(yaml.safe_load(files["config.yaml"].read_bytes()))),
            metrics={
                "checks_passed": len(checks) - len(failed),
                "checks_failed": len(failed),
                "studies_missing": len(missing),
                "cpu_seconds": sum(found.cost.computing for found in findings.values()),
                **{name: value for each in experiments for name, value in each.headlines.items()},
            },
            tags={
                "version": "; ".join(
                    sorted({each for found in findings.values() for each in found.versions})
                ),
                "machine": "; ".join(
                    sorted({each for found in findings.values() for each in found.machines})
                ),
            },
            files={name: file for name, file in files.items() if file.is_file()},
            faults=[f"**Missing:** {study}: {code(why)}" for study, why in missing.items()]
            + [f"**Failed check:** {code(check.what)}" for check in failed],
            answers=[
                f"**{headline.question}** {headline.answer}"
                for found in findings.values()
                for headline in found.headlines
            ],
        )

    @cached_property
    def digest(self) -> str:
        content = [self.metrics, self.faults, {name: digest(file) for name, file in self.files.items()}]
        return sha256(json.dumps(content).encode()).hexdigest()[:16]

    def changes(self, earlier: Mapping[str, str]) -> list[str]:
        return [key for key, value in self.params.items() if earlier.get(key, value) != value]

    def name(self, earlier: Mapping[str, str]) -> str:
        """The first edit since the earlier run's params, which is what tells the two apart."""
        changes = self.changes(earlier)
        if not changes:
            return "same config" if earlier else "first run"
        more = f" +{len(changes) - 1}" if changes[1:] else ""
        return f"{changes[0]}={self.params[changes[0]]}"[:40] + more

    def news(self, earlier: Mapping[str, str]) -> list[str]:
        """Markdown: what a reader wants to know first."""
        changes = self.changes(earlier)
        edits = [f"{code(key)} from {code(earlier[key])} to {code(self.params[key])}" for key in changes]
        if more := edits[_MOST_CHANGES_LISTED:]:
            edits[_MOST_CHANGES_LISTED:] = [f"and {len(more)} more"]
        passed, failed = self.metrics["checks_passed"], self.metrics["checks_failed"]
        return [
            *self.faults,
            *([f"**Changed since the run before:** {'; '.join(edits)}."] if edits else []),
            f"{passed} of {passed + failed} checks passed. The report is the artifact `report.html`.",
        ]


def _flattened(block: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in block.items():
        name = prefix + re.sub(r"[^\w -]+", "_", str(key))  # MLflow refuses most punctuation in names
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{name}.")
        else:
            yield name, (value if isinstance(value, str) else json.dumps(value))[:_LONGEST_PARAM]
