"""The report's chapter on Monte Carlo perft."""

from plylab.pipeline.report.answers import Frames, Section
from plylab.studies.estimation.report import (
    calibration,
    chess_size,
    connect4_size,
    cost,
    extrapolation,
    gain,
    policies,
    splitting,
)
from plylab.studies.estimation.settings import EstimationStudy

TITLE = "Estimating perft"
INTRO = """\
Where a game has too many move sequences of some depth to count (its perft), random play can estimate them.

- A **walk** plays random moves and multiplies the numbers of choices that it had. The mean over many \
walks estimates the count. `plain` does only that.
- A **policy**, such as `size` or `variance`, sends more walks to some first moves than to others. With \
**splitting** (`--split`) it does so further down too: a **leaf** of the stored tree that has had enough \
walks is replaced by its children. These methods are from a 2011 **thread** on the TalkChess forum.
- `best` is plylab's default. It counts the first plies exactly, learns which moves lead to large \
subtrees, and spreads its walks accordingly.
- **Relative** errors and variances are those of the estimate divided by the count. A method's **cost** is \
its relative variance times its CPU time, so half the cost reaches any precision in half the time.
- (1.23 ± 0.04)e16 stands for 1.23 x 10^16, give or take 0.04 x 10^16."""


def section(tables: Frames, settings: EstimationStudy) -> Section:
    for part in (chess_size, connect4_size, gain, calibration, policies, splitting, cost, extrapolation):
        yield from part.answers(tables)
