"""The Connect Four tournaments: what each search technique saves, and what it is worth."""

from plylab.pipeline.report.answers import Frames, Section
from plylab.studies.connect4.report import (
    heuristics,
    ladder,
    ordering,
    round_robins,
    techniques,
    worth_of_time,
)
from plylab.studies.connect4.settings import Connect4Study

TITLE = "Connect Four: what each search technique is worth"
INTRO = (
    "Where a search stops, a **heuristic** guesses who stands better. A search's **branching factor** is "
    "the mean number of moves that it tries in a position where it tries any. In a match, each seeded "
    "random opening is played twice, with the sides swapped, and the intervals come from the scores of "
    "these pairs."
)


def section(tables: Frames, settings: Connect4Study) -> Section:
    for part in (techniques, round_robins, ordering, ladder, worth_of_time, heuristics):
        yield from part.answers(tables, settings)
