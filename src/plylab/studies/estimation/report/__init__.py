"""The report's page on Monte Carlo perft."""

from plylab.pipeline.report.answers import Frames, Section
from plylab.studies.estimation.report.cost import calibration, gain
from plylab.studies.estimation.report.extrapolation import extrapolation
from plylab.studies.estimation.report.policies import policies
from plylab.studies.estimation.report.sizes import sizes
from plylab.studies.estimation.report.splitting import splitting
from plylab.studies.estimation.settings import EstimationStudy

TITLE = "Estimating perft"
INTRO = (
    "A **walk** plays random moves and multiplies the numbers of choices that it had; the mean of many, "
    "`plain`, estimates the number of move sequences. A **policy** sends more walks to some first moves, and "
    "with **splitting** to some later moves too. These come from a 2011 thread on the TalkChess forum. "
    "plylab's own `best` counts the first plies exactly and learns where the subtrees are large."
)


def section(tables: Frames, settings: EstimationStudy) -> Section:
    for part in (sizes, gain, policies, splitting, calibration, extrapolation):
        yield from part(tables)
