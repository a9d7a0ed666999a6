"""The Connect Four study's page of the report: the nodes of each search, and its matches."""

from plylab.pipeline.report.answers import Frames, Section
from plylab.studies.connect4.report.matches import heuristics, ladder, round_robins
from plylab.studies.connect4.report.techniques import ordering, savings
from plylab.studies.connect4.settings import Connect4Study

TITLE = "Connect Four: nodes, depths and round robins"
INTRO = (
    "`minimax` tries every move. `alphabeta` adds **pruning** of those that cannot matter, `table` a "
    "**table** of the positions already searched, `deepening` shallower searches first, whose best moves it "
    "then tries first, and `ordered` an **ordering** of the other moves. `pvs` and `mtdf` refine `ordered`."
)


def section(tables: Frames, settings: Connect4Study) -> Section:
    for part in (savings, ordering, round_robins, ladder, heuristics):
        yield from part(tables, settings)
