"""The solver study's part of the report."""

from plylab.pipeline.report.answers import Frames, Section
from plylab.studies.solver.report.boards import who_wins
from plylab.studies.solver.report.grading import deeper_is_better, how_often_right
from plylab.studies.solver.settings import SolverStudy

TITLE = "Connect Four against perfect play"
INTRO = (
    "A solver finds a position's **value**: a win, a draw or a loss if both sides play perfectly. That "
    "settles whole boards, named columns x rows, and grades an agent's move. The move keeps the value, or "
    "else it is a **mistake**."
)


def section(tables: Frames, settings: SolverStudy) -> Section:
    if len(tables["boards"]):
        yield from who_wins(tables["boards"], settings)
    if len(tables["grades"]):
        yield how_often_right(tables["grades"], tables["steps"], settings)
    if len(tables["steps"]):
        yield deeper_is_better(tables["grades"], tables["steps"])
