"""The pages, the summary and the HTML file around a made-up study's answers."""

import csv
import re
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from plylab import PlylabError
from plylab.pipeline.config.load import validate
from plylab.pipeline.config.resolved import save_config
from plylab.pipeline.report.answers import Answer, Check
from plylab.pipeline.report.charts import Chart
from plylab.pipeline.report.page import build_page
from plylab.pipeline.report.plots import dots, lines
from plylab.pipeline.report.prose import code
from plylab.pipeline.report.summary import build_summary
from plylab.pipeline.tables import StudyFiles
from plylab.studies.stones import report as stones

AWKWARD = "=<b>a</b>|`*_[x](y)&amp;$\\^$.py"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.ids, self.links, self.pictures = "", set(), [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes[name] for name in ("href", "src") if name in attributes]
        self.pictures += [attributes["alt"]] if tag == "img" else []

    def handle_data(self, data):
        self.text += data


def as_on_github(path):
    return Page(MarkdownIt("commonmark").enable("table").render(Path(path).read_text()))


def chart(name="piles", agents=("a", "b"), title="Larger piles take longer"):
    data = pd.DataFrame([(agent, x, 10**x) for agent in agents for x in (1, 2)], columns=["Agent", "x", "y"])
    return Chart(name, title, data, lines(data, yscale="log"))


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def build(*parts, missing=None, **settings):
        monkeypatch.setattr(stones, "section", lambda *_: parts)
        config = validate({"stones": {}} | settings)
        save_config(config)
        StudyFiles(Path("results"), "stones").write({"stones": []}, [])
        if "stones" in config.studies and "stones" not in (missing or {}):
            build_page(config, "stones")
        build_summary(config, missing or {})
        return [path.read_text() for path in sorted(Path("reports").rglob("*.md"))]

    return build


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_the_summary_has_the_headline_sentences_and_ends_with_what_was_run(build):
    verdicts = pd.DataFrame({"Technique": ["pruning"], "Verdict": ["helps"]})
    summary, _ = build(
        Answer("Who loses?", "Left out."),
        Answer("Who wins?", "Nobody.\n\nThe reason.", headline=True),
        Answer("What helps?", "One thing.", headline=True, summary_table=verdicts),
        seed=77,
    )
    assert in_order(summary, "One thing.", "| pruning | helps |", "Nobody.", "What was run", "seed: 77")
    assert "Left out." not in summary
    assert "The reason." not in summary
    assert (
        Page(Path("reports/report.html").read_text())
        .text.rstrip()
        .endswith(Path("results/config.yaml").read_text().rstrip())
    )


@pytest.mark.parametrize(("rows", "last"), [(7, False), (8, True)])
def test_findings_come_first_and_method_and_large_tables_last(build, rows, last):
    first = Answer("Who wins?", "Nobody.", table=pd.DataFrame({"Pile": range(rows)}), method="Small print.")
    _, page = build(first, Answer("Why?", "Parity."), Check("the winner", "a proof", "1", "1", True))
    assert in_order(page, "Nobody.", "Parity.", "Small print.", "| the winner |")
    assert in_order(page, "Small print.", f"| {rows - 1} |") == last


@pytest.mark.parametrize("passed", [True, False])
def test_a_failed_check_comes_before_any_answer(build, passed):
    texts = build(Answer("Who wins?", "Nobody."), Check("the winner", "a proof", "1", "2", passed))
    for text in texts:
        assert ("FAILED" in text[: text.index("Nobody.")]) != passed
    assert Path("results/checks.csv").read_text().endswith(f"stones,the winner,a proof,1,2,{passed}\n")


def test_every_link_works_and_the_html_file_needs_no_other(build):
    build(Answer("Who wins at 0.5ms, and why's that?", "Nobody.", chart()))
    for path in Path("reports").rglob("*.md"):
        assert all((path.parent / link.partition("#")[0]).exists() for link in as_on_github(path).links)
    page = Page(Path("reports/report.html").read_text())
    inner = [link[1:] for link in page.links if not link.startswith("data:")]
    assert len(set(page.ids)) == len(page.ids)
    assert "studies-stones-who-wins-at-05ms-and-whys-that" in inner
    assert set(inner) <= set(page.ids)
    held = {b64decode(link.partition(",")[2]) for link in page.links if link.startswith("data:")}
    assert {Path(f"reports/figures/stones/piles.{ending}").read_bytes() for ending in ("svg", "csv")} <= held


def test_users_text_stays_text_everywhere(build):
    figure, table = chart(agents=[AWKWARD, "_mine.py"], title=AWKWARD), pd.DataFrame({AWKWARD: [AWKWARD]})
    answer = Answer("Who wins?", f"{code(AWKWARD)} does.", figure, table)
    build(answer, Check(*[AWKWARD] * 4, False), missing={"chess": AWKWARD}, tracking={"store": "``` <b>"})
    html = Page(Path("reports/report.html").read_text())
    pages = [as_on_github("reports/report.md"), as_on_github("reports/studies/stones.md"), html]
    assert [page.text.count(AWKWARD) for page in pages] == [6, 7, 13]
    assert not any(page.tags & {"b", "em"} or "y" in page.links for page in pages)
    assert html.pictures == [AWKWARD] * 2
    drawn = [
        text.strip() for text in ElementTree.parse("reports/figures/stones/piles.svg").getroot().itertext()
    ]
    assert (drawn.count(AWKWARD), drawn.count("_mine.py")) == (2, 1)
    with Path("reports/figures/stones/piles.csv").open() as file:
        assert next(csv.DictReader(file))["Agent"] == f"'{AWKWARD}"


@pytest.mark.parametrize("gone", [{"stones": {"enabled": False}}, {"missing": {"stones": "its job failed"}}])
def test_nothing_of_an_earlier_run_lingers_but_the_users_files_stay(build, gone):
    def files():
        return {path.name for path in Path("reports").rglob("*.*")} - {"report.md", "report.html"}

    build(Answer("Who wins?", "Nobody.", chart("old")))
    for name in ("figures/stones--who-wins.png", "figures/mine.png", "studies/notes.txt"):
        Path("reports", name).touch()
    build(Answer("Who wins?", "Nobody.", chart("new")))
    assert files() == {"stones.md", "new.png", "new.svg", "new.csv", "mine.png", "notes.txt"}
    [summary] = build(**gone)
    assert files() == {"mine.png", "notes.txt"}
    assert not re.search(r"\]\(", summary)
    assert ("**stones**: its job failed" in summary[:100]) == ("missing" in gone)


def test_damaged_findings_are_named(build):
    build()
    Path("results/stones/findings.json").write_text('{"format": 1}')
    with pytest.raises(PlylabError, match=r"findings\.json is missing or damaged"):
        build_summary(validate({"stones": {}}), {})


def test_thirty_entrants_can_be_told_apart_and_fit_the_figure():
    agents = [f"class/2026/spring/students/number_{number}/agent.py" for number in range(30)]
    ratings = pd.DataFrame({"Agent": agents, "Elo": range(30)})
    curves, ranking = chart(agents=agents), Chart("ratings", "A title", ratings, dots(ratings))
    assert len({(line.get_color(), line.get_marker()) for line in curves.figure.axes[0].lines}) == 30
    for each, names in [
        (curves, curves.figure.axes[0].get_legend().get_texts()),
        (ranking, ranking.figure.axes[0].get_yticklabels()),
    ]:
        each.files()
        each.figure.draw_without_rendering()  # the SVG left it laid out in points
        boxes = [name.get_window_extent() for name in names]
        assert len({name.get_text() for name in names}) == 30
        assert all(each.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
        assert not any(box.overlaps(other) for box, other in pairwise(boxes))


def test_the_same_data_give_the_same_files():
    assert chart().files() == chart().files()


def test_the_summary_loads_no_library_for_tables_or_figures():
    script = "import sys, plylab.pipeline.report.summary; print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
