"""The `full` evaluation: material, mobility and square bonuses, plus a small network for how they interact.

The first three have a weight for the middlegame and one for the endgame, blended by the phase. The network
has one hidden layer, worked out from each player's side: the sum of one row of weights for each input,
clipped and squared. That is the shape of Yu Nasu's NNUE, but narrow enough to sum afresh every time, so that
a position needs to carry nothing.
"""

from plylab.games.chess.endings import corrected_lead
from plylab.games.chess.inputs import (
    OPENING_PHASE,
    leads_of,
    phase_of,
    placements,
    planes_of,
    pressure_inputs,
    stage_of,
)
from plylab.games.chess.mobility import mobility_of
from plylab.games.chess.rules import Rules
from plylab.games.chess.weights import HIDDEN, LEAD_SCORES, OUTPUT, OUTPUT_PER_POINT, SQUARE_SCORES, unpack
from plylab.native.bits import lowest_index, without_lowest
from plylab.native.jit import inline
from plylab.native.layers import dot_clipped_squares, load_layer


@inline
def full_evaluation(board: Rules) -> int:
    turned = board.pass_turn()
    mine, theirs = mobility_of(board), mobility_of(turned)
    leads, score = leads_of(board, mine, theirs), 0
    for index in range(len(leads)):
        score += leads[index] * LEAD_SCORES[index]

    my_inputs, their_inputs = pressure_inputs(mine, theirs), pressure_inputs(theirs, mine)
    my_layer = load_layer(HIDDEN, my_inputs[0]) + load_layer(HIDDEN, my_inputs[1])
    their_layer = load_layer(HIDDEN, their_inputs[0]) + load_layer(HIDDEN, their_inputs[1])
    men, planes = board.mine | board.theirs, planes_of(board)
    while men:
        as_i_see, as_they_see = placements(board, planes, lowest_index(men) & 63)
        score += SQUARE_SCORES[as_i_see] - SQUARE_SCORES[as_they_see]
        my_layer = my_layer + load_layer(HIDDEN, as_i_see)
        their_layer = their_layer + load_layer(HIDDEN, as_they_see)
        men = without_lowest(men)

    output = dot_clipped_squares(my_layer, load_layer(OUTPUT, 2 * stage_of(board)))
    output += dot_clipped_squares(their_layer, load_layer(OUTPUT, 2 * stage_of(board) + 1))
    (middlegame, endgame), phase = unpack(score), phase_of(board)
    value = int(middlegame * phase + endgame * (OPENING_PHASE - phase)) // OPENING_PHASE
    value += output // OUTPUT_PER_POINT
    if phase > OPENING_PHASE // 2:
        return value
    return corrected_lead(board, value) if value >= 0 else -corrected_lead(turned, -value)
