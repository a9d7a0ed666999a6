"""The report's front page, and the whole report as one HTML file. It reads the studies' findings files."""

from collections.abc import Collection, Mapping
from pathlib import Path

from plylab.files import write_atomically
from plylab.pipeline.config.model import STUDIES, Config
from plylab.pipeline.report.checks import write_checks
from plylab.pipeline.report.findings import Findings, figures_path, findings_file, page_path
from plylab.pipeline.report.layout import remove_figures, render
from plylab.pipeline.report.single_file import as_html

_MOST_FIGURES = 2


def build_summary(config: Config, missing: Mapping[str, str]) -> None:
    """Write report.md, report.html and checks.csv. `missing` says why a study has no page, in plain text."""
    results_dir, folder = Path(config.general.results_dir), Path(config.general.reports_dir)
    studies = {
        study: Findings.read(findings_file(results_dir, study))
        for study in config.studies
        if study not in missing
    }
    _remove_other_pages(results_dir, folder, studies)
    write_checks(results_dir / "checks.csv", {study: found.checks for study, found in studies.items()})
    pages = {page_path(study): found for study, found in studies.items()}
    figures = [figure for found in studies.values() for figure in found.figures]
    front = render(
        "summary.md.j2",
        pages=pages,
        missing=missing,
        checks=[check for found in studies.values() for check in found.checks],
        figures=[figure for figure in figures if figure.featured][:_MOST_FIGURES] or figures[:1],
    )
    run = {
        "studies": list(studies.values()),
        "versions": sorted({version for found in studies.values() for version in found.versions}),
        "machines": sorted({machine for found in studies.values() for machine in found.machines}),
        "seed": config.general.seed,
        "config": (results_dir / "config.yaml").read_text(encoding="utf-8"),
    }
    texts = {page: (folder / page).read_text(encoding="utf-8") for page in pages}
    whole = {"report.md": front, **texts, "run.md": render("run.md.j2", folded=False, **run)}
    write_atomically(folder / "report.html", as_html(folder, whole))
    write_atomically(folder / "report.md", f"{front}\n{render('run.md.j2', folded=True, **run)}")


def _remove_other_pages(results_dir: Path, folder: Path, shown: Collection[str]) -> None:
    """What an earlier run wrote on a study that is now off or missing would pass for this run's."""
    for study in STUDIES:
        for figure in folder.glob(f"figures/{study}--*.png"):  # as the first release named them
            figure.unlink()
        if study not in shown:
            findings_file(results_dir, study).unlink(missing_ok=True)
            (folder / page_path(study)).unlink(missing_ok=True)
            remove_figures(folder / figures_path(study))
