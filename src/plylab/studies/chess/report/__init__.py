"""The chess chapter: the horizon effect, and what each part of the engine is worth."""

from plylab.pipeline.report.answers import Frames, Section
from plylab.studies.chess.report.horizon import horizon
from plylab.studies.chess.report.strength import evaluations, plies, quiescence, switches
from plylab.studies.chess.settings import ChessStudy

TITLE = "Chess"
INTRO = (
    "A search stops at its **horizon** and guesses a position's worth with an **evaluation**. "
    "**Quiescence** first plays out the captures there.\n\n"
    "Each match sets the engine against itself with one thing changed, in pairs of games from random "
    "openings with the colours swapped. If one side wins every game, its Elo is rated as if a further game "
    "had been drawn, and the interval has only one end; a figure shows an arrow for the other."
)


def section(tables: Frames, settings: ChessStudy) -> Section:
    if not tables["horizon"].empty:
        yield horizon(tables["horizon"])
    if tables["matches"].empty:
        return
    families = dict(list(tables["matches"].groupby("factor")))
    for factor, answer in (("quiescence", quiescence), ("evaluation", evaluations), ("ply", plies)):
        if factor in families:
            yield answer(families[factor], settings)
    if "switch" in families and not tables["switch_costs"].empty:
        yield switches(families["switch"], tables["switch_costs"], settings)
