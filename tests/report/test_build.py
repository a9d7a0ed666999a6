"""The page around a chapter's answers."""

import pandas as pd
import pytest

from plylab.pipeline.config.load import validate
from plylab.pipeline.report.answers import Answer, Check
from plylab.pipeline.report.build import build_report
from plylab.pipeline.report.style import new_figure
from plylab.pipeline.tables import StudyFiles
from plylab.studies.stones import report as stones


@pytest.fixture
def page(tmp_path, monkeypatch):
    def build(*parts):
        monkeypatch.setattr(stones, "section", lambda *_: parts)
        StudyFiles(tmp_path, "stones").write({"stones": []}, [])
        build_report(validate({"results_dir": str(tmp_path), "reports_dir": str(tmp_path), "stones": {}}))
        return (tmp_path / "report.md").read_text()

    return build


def test_findings_come_first_and_terms_before_the_answers(page, monkeypatch):
    answer = Answer("Who wins?", "The verdict.", finding="The finding.")
    text = page(answer)
    places = [text.index(part) for part in ("The finding.", "**ply**", stones.INTRO, "The verdict.")]
    assert places == sorted(places)
    monkeypatch.delattr(stones, "INTRO")
    assert "## Stones\n\n### Who wins?" in page(answer)


@pytest.mark.parametrize(
    ("rows", "drawn", "folded"), [(10, True, False), (11, True, True), (11, False, False)]
)
def test_only_a_long_table_under_a_figure_is_folded(page, rows, drawn, folded):
    figure = new_figure()[0] if drawn else None
    text = page(Answer("Who wins?", "Nobody.", figure, pd.DataFrame({"Pile": range(rows)}), "Small print."))
    assert ("</summary>\n\n| Pile |" in text) == ("</details>\n\n<sub>" in text) == folded
    assert f"| {rows - 1} |" in text


@pytest.mark.parametrize("passed", [True, False])
def test_a_failed_check_is_never_folded_away(page, passed):
    text = page(Answer("Who wins?", "Nobody."), Check("the winner", "a proof", "1", "2", passed))
    assert "| the winner |" in text
    assert ("<details>" in text) == passed
