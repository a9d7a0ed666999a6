"""The chess study's page of the report: the horizon effect, and what each part of the engine is worth."""

from plylab.pipeline.report.answers import Frames, Section, select
from plylab.studies.chess.report.horizon import horizon
from plylab.studies.chess.report.strength import foundations, switches
from plylab.studies.chess.settings import ChessStudy

TITLE = "Chess"
INTRO = (
    "A search stops at its **horizon** and guesses a position's worth with an **evaluation**. "
    "**Quiescence** first plays out the captures there. Each match sets the engine against itself with one "
    "thing changed."
)


def section(tables: Frames, settings: ChessStudy) -> Section:
    switched = select(tables["matches"], factor="switch")
    if len(others := tables["matches"].drop(switched.index)):
        yield foundations(others, settings)
    if len(tables["horizon"]):
        yield horizon(tables["horizon"])
    if len(switched) and len(tables["switch_costs"]):
        yield switches(switched, tables["switch_costs"], settings)
