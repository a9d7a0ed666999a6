"""The weights of the `full` evaluation, as `tools/fit_chess_evaluation.py` wrote them to `weights.npz`.

A point is a hundredth of a pawn. A score holds the points for the middlegame and for the endgame, packed so
that one addition serves both.
"""

from pathlib import Path

import numpy as np

from plylab.native.jit import inline

FILE = Path(__file__).with_suffix(".npz")
OUTPUT_PER_POINT = 2**15
_HALF = 32

with np.load(FILE) as _stored:
    LEAD_SCORES, SQUARE_SCORES = (_stored[name] @ np.array([1, 1 << _HALF]) for name in ("leads", "squares"))
    HIDDEN = _stored["hidden"]
    """A row for each input."""
    OUTPUT = _stored["output"]
    """For each stage, a row for the mover's layer and one for the opponent's."""


@inline
def unpack(score: int) -> tuple[int, int]:
    endgame = (score + (1 << _HALF - 1)) >> _HALF
    return score - (endgame << _HALF), endgame
